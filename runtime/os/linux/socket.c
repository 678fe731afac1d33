// One request to a local server, and its reply.

#include "linux.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

/// Once a server has gone, anyone can take its name.
static ep_error connect_to_own(long fd, const char *name) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  size_t length = ep_min(strlen(name), sizeof address.sun_path - 1);
  memcpy(address.sun_path + 1, name, length);
  EP_TRY(ep_linux_check(
      EP_SYSCALL(SYS_connect, fd, &address,
                 offsetof(struct sockaddr_un, sun_path) + 1 + length)));
  struct ucred peer;
  socklen_t size = sizeof peer;
  EP_TRY(ep_linux_check(
      EP_SYSCALL(SYS_getsockopt, fd, SOL_SOCKET, SO_PEERCRED, &peer, &size)));
  return !peer.uid || peer.uid == EP_SYSCALL(SYS_geteuid) ? EP_OK : EP_DENIED;
}

static ep_error send_all(long fd, struct ep_span bytes) {
  for (size_t done = 0; done < bytes.size;) {
    long count = EP_SYSCALL(SYS_sendto, fd, bytes.start + done,
                            bytes.size - done, MSG_NOSIGNAL);
    EP_TRY(ep_linux_check(count));
    done += (size_t)count;
  }
  return EP_OK;
}

static ep_error receive_text(long fd, char *text, size_t capacity) {
  enum { STALL_SECONDS = 60 };
  struct pollfd source = {.fd = (int)fd, .events = POLLIN};
  for (size_t done = 0; done < capacity;) {
    if (!EP_SYSCALL(SYS_ppoll, &source, 1,
                    &(struct timespec){.tv_sec = STALL_SECONDS}))
      return EP_NO_READER;
    long count = EP_SYSCALL(SYS_read, fd, text + done, capacity - done);
    EP_TRY(ep_linux_check(count));
    if (!count) {
      text[done] = '\0';
      return EP_OK;
    }
    done += (size_t)count;
  }
  return EP_TOO_BIG;
}

ep_error ep_os_ask_server(const char *name, const struct ep_span *pieces,
                          size_t count, char *reply, size_t capacity) {
  struct ep_plugs plugs = ep_linux_plug();
  long fd = EP_SYSCALL(SYS_socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC);
  ep_linux_unplug(&plugs);
  EP_TRY(ep_linux_check(fd));
  ep_error error = connect_to_own(fd, name);
  for (size_t i = 0; !error && i < count; ++i)
    error = send_all(fd, pieces[i]);
  if (!error)
    error = ep_linux_check(EP_SYSCALL(SYS_shutdown, fd, SHUT_WR));
  if (!error)
    error = receive_text(fd, reply, capacity);
  ep_error closed = ep_linux_check(EP_SYSCALL_ONCE(SYS_close, fd));
  return error ? error : closed;
}
