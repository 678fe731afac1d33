// Writing to pipes, terminals and logs without being killed or held up.

#include "linux.h"

#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { STALL_MILLISECONDS = 3000 };

/// A failed write may have raised a signal, which is being held back. Takes
/// it away, unless the program already had one pending.
static ep_error absorb_signal(const sigset_t *pending_before) {
  int number = errno;
  int raised = number == EPIPE ? SIGPIPE : number == EFBIG ? SIGXFSZ : 0;
  if (raised && sigismember(pending_before, raised) != 1) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, raised);
    int result;
    EP_RETRY(result, sigtimedwait(&set, NULL, &(struct timespec){0}));
  }
  return ep_linux_error(number);
}

ep_error ep_os_send(const struct ep_file *file, const void *from, size_t size) {
  sigset_t pending;
  EP_TRY(ep_linux_check(sigpending(&pending)));
  struct pollfd sink = {.fd = (int)file->handle, .events = POLLOUT};
  for (size_t done = 0; done < size;) {
    // If poll itself fails, as it does when no descriptor is allowed, try on.
    if (poll(&sink, 1, STALL_MILLISECONDS) == 0)
      return EP_NO_READER;
    // A pipe that polls writable takes this much without blocking.
    ssize_t count = write(sink.fd, (const char *)from + done,
                          ep_min(size - done, PIPE_BUF));
    if (count > 0)
      done += (size_t)count;
    else if (!count)
      return EP_IO;
    else if (errno != EINTR && errno != EAGAIN)
      return absorb_signal(&pending);
  }
  return EP_OK;
}

struct ep_file ep_os_standard_error(void) {
  return (struct ep_file){.handle = STDERR_FILENO, .second_handle = -1};
}

ep_error ep_os_stdio_append(void *stdio, const void *from, size_t size) {
  sigset_t pending;
  EP_TRY(ep_linux_check(sigpending(&pending)));
  // Other modules may have put lanes in the file behind the stream's back.
  if (fileno(stdio) >= 0 && fseek(stdio, 0, SEEK_END) < 0 && errno != ESPIPE)
    return absorb_signal(&pending);
  errno = EIO; // Not every kind of stream sets it.
  if (fwrite(from, 1, size, stdio) != size || fflush(stdio))
    return absorb_signal(&pending);
  return EP_OK;
}
