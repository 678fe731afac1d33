// Has libc call the runtime in the child of a fork.

#include "linux.h"

#include "../../abi.h"

extern void *__dso_handle EP_HIDDEN EP_WEAK;

static void (*in_child_of_static_musl)(void);

/// musl's fork calls this, with a positive `side` in the child. Its own comes
/// with pthread_atfork, and takes the place of this one. So this serves just
/// the static programs that have no pthread_atfork.
EP_HIDDEN EP_WEAK void __fork_handler(int side) {
  if (side > 0 && in_child_of_static_musl)
    in_child_of_static_musl();
}

extern const char thread_mark[] __asm__(EP_THREAD_MARK) EP_HIDDEN EP_WEAK;

static bool is_glibc_before(const char *version) {
  return gnu_get_libc_version &&
         strncmp(gnu_get_libc_version(), version, strlen(version)) < 0;
}

/// A fork in progress may be waiting, in the program's handler, for the thread
/// that is here. Before glibc 2.36, to add a handler waits for that fork.
/// Before 2.28, dlclose does if the library has one, which thread counters can
/// spare.
static bool could_deadlock(void) {
  static const char *const volatile has_thread_counters = thread_mark;
  if (!ep_os_has_threads() || !is_glibc_before("2.36"))
    return false;
  size_t threads = ep_linux_count_threads();
  return threads > 1 ||
         ((!threads || (has_thread_counters && is_glibc_before("2.28"))) &&
          ep_linux_is_from_dlopen());
}

ep_error ep_os_watch_forks(void (*in_child)(void)) {
  if (could_deadlock())
    return EP_BUSY;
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
