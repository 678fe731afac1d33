#include "server.h"

#include "support/subprocess.h"
#include "support/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

/// Returns null if the client has gone, or is in no hurry.
static char *receive(int client, size_t size) {
  char *text = allocate(size + 1);
  if (!size || recv(client, text, size, MSG_WAITALL) == (ssize_t)size)
    return text;
  free(text);
  return NULL;
}

static void serve_client(int client, pid_t pid, const struct run_place *run) {
  struct ep_test_request *request = (void *)receive(client, sizeof *request);
  bool is_known = request && request->version == EP_TEST_REQUEST_VERSION &&
                  request->pattern_size <= EP_PATH_MAX &&
                  request->name_size <= EP_MAX_TEST_NAME;
  char *pattern = is_known ? receive(client, request->pattern_size) : NULL;
  char *name = pattern ? receive(client, request->name_size) : NULL;
  enum ep_test_reply reply = EP_NOT_UNDERSTOOD;
  const char *new_pattern = "";
  if (name) {
    make_printable(name);
    reply = answer_call(
        run, (struct test_call){pid, request->process, pattern, name},
        &new_pattern);
  }
  g_autofree char *text = g_strdup_printf("%c%s", reply, new_pattern);
  send(client, text, strlen(text), MSG_NOSIGNAL);
  free(name);
  free(pattern);
  free(request);
}

/// Any user can connect to the socket.
static void take_client(void *descriptor, void *run) {
  enum { STALL_SECONDS = 60 };
  int client = GPOINTER_TO_INT(descriptor) - 1;
  struct ucred peer;
  struct timeval patience = {.tv_sec = STALL_SECONDS};
  if (!getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer,
                  &(socklen_t){sizeof peer}) &&
      (!peer.uid || peer.uid == geteuid()) &&
      !setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience))
    serve_client(client, peer.pid, run);
  close(client);
}

static _Noreturn void serve(int listener, int stopper, struct run_place run) {
  failure_status = SERVER_FAILED;
  GThreadPool *pool = NULL;
  struct pollfd ends[] = {{listener, POLLIN, 0}, {stopper, POLLIN, 0}};
  while (poll(ends, G_N_ELEMENTS(ends), -1) < 0 || !ends[1].revents) {
    int client = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (client < 0)
      continue;
    if (!pool)
      pool = g_thread_pool_new(take_client, &run, -1, false, NULL);
    g_thread_pool_push(pool, GINT_TO_POINTER(client + 1), NULL);
  }
  close(listener);
  if (pool)
    g_thread_pool_free(pool, false, true);
  _exit(close_families(&run) ? HAD_TESTS : HAD_NO_TEST);
}

/// A socket with an abstract name leaves nothing behind after a kill.
static int listen_as(const char *name) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  size_t length = g_strlcpy(address.sun_path + 1, name, EP_MAX_SOCKET_NAME);
  int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (fd < 0 ||
      bind(fd, (struct sockaddr *)&address,
           (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length)) ||
      listen(fd, SOMAXCONN))
    fail("cannot make a socket: %s", strerror(errno));
  return fd;
}

struct server start_server(struct run_place run) {
  const char *name = g_strconcat("everprof-", g_uuid_string_random(), NULL);
  int listener = listen_as(name), ends[2];
  if (pipe2(ends, O_CLOEXEC))
    fail("cannot make a pipe: %s", strerror(errno));
  set_variable(EP_TEST_SOCKET_VARIABLE, name);

  // Signals for the whole group are the command's business.
  sigset_t all, mask;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &mask);
  struct server self = {fork_helper(), ends[1]};
  close(ends[!self.pid]);
  if (!self.pid)
    serve(listener, ends[0], run);
  sigprocmask(SIG_SETMASK, &mask, NULL);
  close(listener);
  return self;
}

enum server_outcome stop_server(struct server server) {
  int status = 0;
  close(server.stopper);
  if (TEMP_FAILURE_RETRY(waitpid(server.pid, &status, 0)) < 0 ||
      !WIFEXITED(status))
    return SERVER_FAILED;
  return WEXITSTATUS(status);
}
