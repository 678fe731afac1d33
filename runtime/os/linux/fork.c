// Has libc call the runtime in the child of a fork.

#include "linux.h"

extern void *__dso_handle EP_HIDDEN EP_WEAK;

static void (*in_child_of_static_musl)(void);

/// musl's fork calls this, with a positive `side` in the child. Its own comes
/// with pthread_atfork, and takes the place of this one. So this serves just
/// the static programs that have no pthread_atfork.
EP_HIDDEN EP_WEAK void __fork_handler(int side) {
  if (side > 0 && in_child_of_static_musl)
    in_child_of_static_musl();
}

ep_error ep_os_watch_forks(void (*in_child)(void)) {
  int number = 0;
  // glibc drops the handler when the module is unloaded. musl unloads nothing.
  if (__register_atfork)
    number = __register_atfork(NULL, NULL, in_child,
                               &__dso_handle ? __dso_handle : NULL);
  else if (pthread_atfork)
    number = pthread_atfork(NULL, NULL, in_child);
  else
    in_child_of_static_musl = in_child;
  return number ? ep_linux_error(number) : EP_OK;
}
