// A thread loads a library after exit has run its handlers, but before the
// loader has listed the destructors. That library's destructor is then part of
// the exit, and must leave the memory in which the thread is still counting.
//
// RUN: clang -O2 -DDEPENDENCY -fPIC -shared %s -o dependency.so
// RUN: clang -O2 -DMAIN %s -rdynamic -o main
// RUN: for counters in bias thread; do rm -rf p && \
// RUN:   clang -O2 -fPIC -shared %s ./dependency.so -o busy.so %link-gold \
// RUN:     $(everprof flags --compile --counters $counters) && \
// RUN:   silent ./main && expect-counts spin=1 || exit; done

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

extern volatile long is_loading, is_exiting, turns;

#if defined(DEPENDENCY)
__attribute__((constructor)) static void hold_up_loading(void) {
  is_loading = 1;
  while (!is_exiting)
    usleep(100);
  usleep(50000); // For exit to reach the loader's lock.
}

__attribute__((destructor)) static void wait_for_more_turns(void) {
  for (long before = turns; turns < before + 1000;)
    usleep(100);
}
#elif defined(MAIN)
volatile long is_loading, is_exiting, turns;

static void *load_and_spin(void *unused) {
  ((void (*)(void))dlsym(dlopen("./busy.so", RTLD_NOW), "spin"))();
  return unused;
}

static void announce_exit(void) { is_exiting = 1; }

__attribute__((destructor)) static void wait_for_spinning(void) {
  while (!turns)
    usleep(100);
}

int main(void) {
  pthread_t thread;
  atexit(announce_exit);
  pthread_create(&thread, NULL, load_and_spin, NULL);
  while (!is_loading)
    usleep(100);
}
#else
void spin(void) {
  for (;;)
    ++turns;
}
#endif
