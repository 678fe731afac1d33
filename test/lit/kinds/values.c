// Call targets and memop sizes are exact after a kill, and equal to stock's after
// an exit.
//
// RUN: clang -O2 -fprofile-generate %s -pthread -o stock
// RUN: LLVM_PROFILE_FILE=s/x ./stock exit && values s/x > expected
// RUN: FileCheck %s < expected
// RUN: for link in '%link' '%link-bfd' '%link-gold' '%link-mold'; do rm -rf p && \
// RUN:   clang -O2 %cflags-pgo %s $link -pthread -o main && killed ./main kill && \
// RUN:   values p/* | diff expected - || exit; done
// CHECK: call 0.0 ** External Symbol ** 1
// CHECK-NEXT: call 0.0 first 3
// CHECK-NEXT: call 0.0 second 5
// CHECK-NEXT: copy 1.0 0 1
// CHECK: copy 1.0 129 127
// CHECK: copy 1.0 513 87
//
// Five runs at five addresses share one file, and every target keeps its name.
//
// RUN: for run in 2 3 4 5; do killed ./main kill || exit; done
// RUN: test $(lanes p/*) = 1
// RUN: awk '{$NF *= 5; print}' expected > expected5 && values p/* | diff expected5 -
//
// A reset, a new name and a buffer take the values along.
//
// RUN: killed ./main move && values p/* | diff expected5 -
// RUN: values moved | diff expected - && values buffer | diff expected -
//
// Threads lose no value.
//
// RUN: rm -rf p && killed ./main threads && values p/* | FileCheck %s --check-prefix=THREADS
// THREADS: call 0.0 first 1200000
// THREADS: call 0.0 second 2000000
// THREADS: copy 1.0 7 400000
//
// Twelve targets overflow the default 8 slots: the hot one stays, nearly exact.
// With more slots, all are exact.
//
// RUN: rm -rf p && killed ./main many && values p/* > few
// RUN: test $(grep -c '^call ' few) -le 8 && grep 'call 0.0 first 1000$' few
// RUN: rm -rf p && LLVM_VP_MAX_NUM_VALS_PER_SITE=24 killed ./main many
// RUN: test $(values p/* | grep -c '^call 0.0 cold.* 10$') = 11

#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void __llvm_profile_reset_counters(void);
void __llvm_profile_set_filename(const char *);
uint64_t __llvm_profile_get_size_for_buffer(void);
int __llvm_profile_write_buffer(char *);

#define KEPT __attribute__((noinline))
#define TARGET(name, n)                                                        \
  KEPT int name(void) { return n; }
#define COLD(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10)
#define DEFINE(n) TARGET(cold##n, 10 + (n))
#define CALL(n) call(cold##n);

TARGET(first, 1)
TARGET(second, 2)
COLD(DEFINE)

static _Thread_local char to[600], from[600];
static volatile int sink;

KEPT void call(int (*target)(void)) { sink = target(); }
KEPT void copy(char *bytes, size_t size) { memcpy(bytes, from, size); }

KEPT static void calls(void) {
  for (int i = 0; i < 8; ++i)
    call(i < 3 ? first : second);
}

KEPT static void work(void) {
  calls();
  int (*volatile foreign)(void) = getpid;
  call(foreign);
  for (size_t size = 0; size < sizeof to; ++size)
    copy(to, size);
}

static void *thread(void *size) {
  for (int i = 0; i < 100000; ++i) {
    calls();
    copy(to, (size_t)size);
  }
  return NULL;
}

int main(int argc, char **argv) {
  if (!strcmp(argv[1], "threads")) {
    pthread_t threads[4];
    for (int i = 0; i < 4; ++i)
      pthread_create(&threads[i], NULL, thread, (void *)7);
    for (int i = 0; i < 4; ++i)
      pthread_join(threads[i], NULL);
  } else if (!strcmp(argv[1], "many")) {
    for (int i = 0; i < 1000; ++i)
      call(first);
    for (int i = 0; i < 10; ++i) {
      COLD(CALL)
    }
  } else {
    work();
  }

  if (!strcmp(argv[1], "move")) {
    static char buffer[1 << 16];
    __llvm_profile_reset_counters();
    work();
    __llvm_profile_set_filename("moved");
    size_t size = __llvm_profile_get_size_for_buffer();
    __llvm_profile_write_buffer(buffer);
    FILE *file = fopen("buffer", "wb");
    if (!file)
      return 1;
    fwrite(buffer, 1, size, file);
    fclose(file);
  }
  return strcmp(argv[1], "exit") ? raise(SIGKILL) : 0;
}
