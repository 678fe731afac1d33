// Writing to pipes, terminals, logs and FILEs without being killed or held up.

#include "linux.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

enum { STALL_SECONDS = 3, PIPE_ROOM = 4096 };

static ep_error find_pending_signals(uint64_t *pending) {
  return ep_linux_check(
      EP_SYSCALL(SYS_rt_sigpending, pending, sizeof *pending));
}

/// A write that has failed with the error `number` may have raised a signal,
/// which is being held back. Takes it away, unless the program already had one
/// pending.
static ep_error absorb_signal(int number, uint64_t pending_before) {
  uint64_t raised = number == EPIPE   ? ep_signal_bit(SIGPIPE)
                    : number == EFBIG ? ep_signal_bit(SIGXFSZ)
                                      : 0;
  if (raised & ~pending_before)
    EP_SYSCALL(SYS_rt_sigtimedwait, &raised, NULL, &(struct timespec){0},
               sizeof raised);
  return ep_linux_error(number);
}

ep_error ep_os_send(const struct ep_file *file, const void *from, size_t size) {
  uint64_t pending;
  EP_TRY(find_pending_signals(&pending));
  struct pollfd sink = {.fd = (int)file->handle, .events = POLLOUT};
  for (size_t done = 0; done < size;) {
    // If poll itself fails, as it does when no descriptor is allowed, try on.
    if (!EP_SYSCALL(SYS_ppoll, &sink, 1,
                    &(struct timespec){.tv_sec = STALL_SECONDS}))
      return EP_NO_READER;
    // A pipe that polls writable takes this much without blocking.
    long count = EP_SYSCALL(SYS_write, sink.fd, (const char *)from + done,
                            ep_min(size - done, PIPE_ROOM));
    if (count > 0)
      done += (size_t)count;
    else if (!count)
      return EP_IO;
    else if (count != -EAGAIN)
      return absorb_signal((int)-count, pending);
  }
  return EP_OK;
}

struct ep_file ep_os_standard_error(void) {
  return (struct ep_file){.handle = STDERR_FILENO, .second_handle = -1};
}

struct ep_stdio ep_os_stdio_share(void *stdio) {
  int saved = errno, fd = fileno(stdio);
  if (fd >= 0 && fflush(stdio))
    fd = -1;
  errno = saved;
  return (struct ep_stdio){stdio, fd};
}

/// Returns 0, or an error number.
static int write_at_end(FILE *stdio, const void *from, size_t size) {
  // Other modules may have put lanes in the file behind the stream's back.
  if (fileno(stdio) >= 0 && fseek(stdio, 0, SEEK_END) < 0 && errno != ESPIPE)
    return errno;
  errno = EIO; // Not every kind of stream sets it.
  return fwrite(from, 1, size, stdio) != size || fflush(stdio) ? errno : 0;
}

/// Returns the former state. A static program that lacks the function has no
/// threads, or has musl, whose streams cancel none.
static int set_cancel_state(int state) {
  if (pthread_setcancelstate)
    pthread_setcancelstate(state, &state);
  return state;
}

ep_error ep_os_stdio_append(void *stream, const void *from, size_t size) {
  uint64_t pending;
  EP_TRY(find_pending_signals(&pending));
  int state = set_cancel_state(PTHREAD_CANCEL_DISABLE);
  int fd = size ? fileno(stream) : -1;
  if (fd >= 0)
    ep_linux_guard_append(fd, true);
  int number = write_at_end(stream, from, size);
  if (fd >= 0)
    ep_linux_guard_append(fd, false);
  set_cancel_state(state);
  return number ? absorb_signal(number, pending) : EP_OK;
}
