// With no option, four threads in one function lose no count, however the plugin
// has come in. That includes IR whose updates the optimiser has taken apart.
//
// RUN: check() { clang "$@" %link -pthread -o main && rm -rf p && killed ./main && \
// RUN:   expect-counts work=4000000 twice=8000000; }
// RUN: for level in -O0 -O2 -Oz; do check $level %cflags %s && \
// RUN:   check $level %plain -fpass-plugin=%plugin %s || exit; done
// RUN: check -O2 -fprofile-generate -fpass-plugin=%plugin -mllvm -disable-preinline %s
// RUN: check -O2 %cflags %relocation %s
// RUN: check -O2 $(everprof flags --compile --bolt-safe) %s
// RUN: clang -O2 %plain -Xclang -disable-llvm-passes -c -emit-llvm %s -o raw.bc
// RUN: %opt -passes='everprof-lines,instrprof,default<O2>,everprof' raw.bc -o a.bc && check a.bc
// RUN: for level in -O0 -O3; do clang $level %plain -c -emit-llvm %s -o lowered.bc && \
// RUN:   %opt -passes=everprof,verify lowered.bc -o a.bc && check a.bc || exit; done
//
// So it is for code of many shapes, whose counters are chosen at run time.
//
// RUN: for mode in '%plain' -fprofile-generate; do rm -rf p s && \
// RUN:   clang -O3 $mode -c -emit-llvm %S/../pass/optimised.c -o lowered.bc && \
// RUN:   clang lowered.bc %link -o plain && LLVM_PROFILE_FILE=s/x ./plain && \
// RUN:   %opt -passes=everprof,verify lowered.bc -o a.bc && clang -O2 a.bc %link -o main && \
// RUN:   ./main && diff <(counts s/x) <(counts p/*) || exit; done
//
// One thread needs no lane but the process's, and nor does its child.
//
// RUN: make-libs a %cflags %link && rm -rf p
// RUN: killed drive open a call a 100000 fork call a 100000 end wait kill
// RUN: expect-counts a=200000 && test $(lanes p/*) = 2

#include <pthread.h>
#include <signal.h>

enum { THREADS = 4, ROUNDS = 1000000 };

static _Thread_local int sink;

int twice(int value) { return value % 3 ? value : 0; }

__attribute__((noinline)) void work(int value) {
  sink += twice(value) + twice(value + 1);
}

static void *run(void *unused) {
  for (int i = 0; i < ROUNDS; ++i)
    work(i);
  return sink ? unused : &sink;
}

int main(void) {
  pthread_t threads[THREADS];
  for (int i = 1; i < THREADS; ++i)
    pthread_create(&threads[i], NULL, run, NULL);
  run(NULL);
  for (int i = 1; i < THREADS; ++i)
    pthread_join(threads[i], NULL);
  raise(SIGKILL);
}
