// For LD_PRELOAD: what is registered with atexit runs after all destructors.

#include <dlfcn.h>
#include <stdlib.h>

typedef void handler(void *);

static handler *postponed[64];
static int count;

static void run_postponed(int status, void *unused) {
  while (count)
    postponed[--count](NULL);
}

__attribute__((constructor)) static void start(void) {
  on_exit(run_postponed, NULL);
}

int __cxa_atexit(handler *run, void *argument, void *owner) {
  if (!argument && count < 64) {
    postponed[count++] = run;
    return 0;
  }
  int (*real)(handler *, void *, void *) = dlsym(RTLD_NEXT, "__cxa_atexit");
  return real(run, argument, owner);
}
