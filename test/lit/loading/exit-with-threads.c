// At exit, other threads still run a library's code, so its counters must stay
// mapped. That holds for one loaded by dlopen, at start-up, or by dlopen from a
// constructor before main's.
//
// RUN: clang -O2 %cflags -DBUSY -fPIC -shared %s %link-gold -o a.so
// RUN: clang -O2 -DSLOW -fPIC -shared %s -o slow.so
// RUN: clang -O2 -DLOADER -fPIC -shared %s -o loader.so
// RUN: clang -O2 -DMAIN %s ./slow.so -o by-main
// RUN: clang -O2 -DMAIN %s ./a.so ./slow.so -o at-start
// RUN: clang -O2 -DMAIN %s ./loader.so ./slow.so -o by-constructor
// RUN: silent ./by-main && silent ./at-start && silent ./by-constructor
// RUN: expect-counts spin=3

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#if defined(BUSY)
static volatile long turns;

static void *spin(void *unused) {
  for (;;)
    ++turns;
  return unused;
}

__attribute__((constructor)) static void start(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, spin, NULL);
  while (!turns)
    usleep(100);
}
#elif defined(SLOW)
// Streams are flushed after every destructor has run.
static ssize_t linger(void *cookie, const char *bytes, size_t size) {
  usleep(50000);
  return (ssize_t)size;
}

struct functions {
  void *read, *write, *seek, *close;
};
FILE *open_stream(void *, const char *,
                  struct functions) __asm__("fopencookie");

__attribute__((constructor)) static void start(void) {
  fputc('x', open_stream(NULL, "w", (struct functions){.write = linger}));
}
#elif defined(LOADER)
__attribute__((constructor)) static void start(void) {
  dlopen("./a.so", RTLD_NOW);
}
#else
int main(void) { return !dlopen("./a.so", RTLD_NOW); }
#endif
