// With -fprofile-update=atomic, threads lose no count; nor does TSan see a race.
// Before LLVM 18, PGO needs an option of its own for that.
//
// RUN: atomic=-fprofile-update=atomic
// RUN: ((LLVM_MAJOR >= 18)) || atomic+=' -mllvm -instrprof-atomic-counter-update-all'
// RUN: for flags in '%cflags %link' '%cflags-pgo %link-gold' '%cflags -fsanitize=thread %link-gold'; do \
// RUN:   rm -rf p && clang -O2 $atomic %s $flags -pthread -o main && \
// RUN:   killed setarch -R ./main && expect-counts work=2000000 || exit; done

#include <pthread.h>
#include <signal.h>

__attribute__((noinline)) void work(void) { __asm__ volatile(""); }

static void *run(void *unused) {
  for (int i = 0; i < 500000; ++i)
    work();
  return unused;
}

int main(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; ++i)
    pthread_create(&threads[i], NULL, run, NULL);
  for (int i = 0; i < 4; ++i)
    pthread_join(threads[i], NULL);
  raise(SIGKILL);
}
