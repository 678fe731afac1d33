// A library whose function NAME counts, and whose function "start" calls that
// CALLS times. It then loads the library NEXT, if there is one, and starts it.

#include <dlfcn.h>
#include <stdlib.h>

static volatile int sink;

__attribute__((noinline)) void NAME(void) { sink = 1; }

void start(void) {
  for (int i = 0; i < CALLS; ++i)
    NAME();
#ifdef NEXT
  void *next = dlopen(NEXT, RTLD_NOW);
  if (!next)
    abort();
  ((void (*)(void))dlsym(next, "start"))();
#endif
}
