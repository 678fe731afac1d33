// What the files of the Linux back end share.

#ifndef EVERPROF_OS_LINUX_H
#define EVERPROF_OS_LINUX_H

#include "../os.h"

#include <errno.h>

/// Repeats a system call for as long as a signal interrupts it.
#define EP_RETRY(result, call)                                                 \
  do                                                                           \
    (result) = (call);                                                         \
  while ((result) < 0 && errno == EINTR)

EP_PRIVATE ep_error ep_linux_error(int number);

/// The error of a call that returns a negative number on failure.
static inline ep_error ep_linux_check(long result) {
  return result < 0 ? ep_linux_error(errno) : EP_OK;
}

/// Like open, but close-on-exec, and never on a closed standard descriptor.
EP_PRIVATE ep_error ep_linux_open(const char *path, int flags, intptr_t *fd);

#endif
