// What the files of the POSIX back end share.

#ifndef EVERPROF_OS_POSIX_H
#define EVERPROF_OS_POSIX_H

#include "os.h"

#include <errno.h>

/// Repeats a system call for as long as a signal interrupts it.
#define EP_RETRY(result, call)                                                 \
  do                                                                           \
    (result) = (call);                                                         \
  while ((result) < 0 && errno == EINTR)

EP_PRIVATE ep_error ep_posix_error(int number);

/// The error of a call that returns a negative number on failure.
static inline ep_error ep_posix_check(long result) {
  return result < 0 ? ep_posix_error(errno) : EP_OK;
}

/// Like open, but close-on-exec, and never on a closed standard descriptor.
EP_PRIVATE ep_error ep_posix_open(const char *path, int flags, intptr_t *fd);

#endif
