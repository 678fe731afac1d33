// A signal does not say whether it was sent to one process or to its group. So
// a second child, the *witness*, stays in the group with its signals blocked.
// What is pending for it was sent to all, and the command has had it too.

#include "supervisor.h"

#include "basics.h"
#include "subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

static bool send_number(int socket, int number) {
  return send(socket, &number, sizeof number, MSG_NOSIGNAL) == sizeof number;
}

static bool receive_number(int socket, int *number) {
  return TEMP_FAILURE_RETRY(recv(socket, number, sizeof *number, 0)) ==
         sizeof *number;
}

/// So that `pkill everprof` does not take in the witness, with or without -f.
static void drop_name(void) {
  g_autofree char *arguments = NULL;
  size_t size;
  if (g_file_get_contents("/proc/self/cmdline", &arguments, &size, NULL))
    memset(program_invocation_name, 0, size);
  prctl(PR_SET_NAME, "signal-witness");
}

/// Learns the command's ID, and then answers for each signal that it is asked
/// about. The socket closes only if the parent has died.
static _Noreturn void be_witness(int socket) {
  drop_name();
  int command = 0;
  if (!receive_number(socket, &command))
    _exit(EXIT_FAILURE);
  for (int number; receive_number(socket, &number);) {
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, number);
    send_number(socket, sigtimedwait(&one, NULL, &(struct timespec){0}) > 0);
  }
  kill(command, SIGKILL);
  _exit(0);
}

static void make_sockets(int ends[2]) {
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
    fail("cannot make a socket: %s", strerror(errno));
}

struct witness {
  pid_t pid;
  int socket;
};

static struct witness start_witness(void) {
  int ends[2];
  make_sockets(ends);
  struct witness self = {fork_or_fail(), ends[0]};
  close(ends[!!self.pid]);
  if (!self.pid)
    be_witness(ends[1]);
  return self;
}

static sighandler_t inherited_for_children;

void heed_children(void) { inherited_for_children = signal(SIGCHLD, SIG_DFL); }

/// Returns its ID, and sets `error` if it is about to end for that reason.
static pid_t start_command(char **command, const sigset_t *mask,
                           struct witness witness, int *error) {
  int ends[2];
  make_sockets(ends);
  pid_t child = fork_or_fail();
  if (!child) {
    send_number(witness.socket, getpid());
    signal(SIGCHLD, inherited_for_children);
    sigprocmask(SIG_SETMASK, mask, NULL);
    execvp(*command, command); // It gives a script without #! to the shell.
    send_number(ends[1], errno);
    _exit(EXIT_CANNOT_RUN);
  }
  close(ends[1]);
  receive_number(ends[0], error);
  close(ends[0]);
  return child;
}

static int wait_for(pid_t child, struct witness witness,
                    const sigset_t *signals) {
  for (int status;;) {
    if (waitpid(child, &status, WNOHANG) == child)
      return status;
    int number = sigwaitinfo(signals, NULL), was_for_all = false;
    if (number < 0 || number == SIGCHLD)
      continue;
    if (send_number(witness.socket, number))
      receive_number(witness.socket, &was_for_all);
    if (!was_for_all || getpgid(child) != getpgrp())
      kill(child, number);
  }
}

int supervise(char **command) {
  // Job control must stop this process too, or the shell would wait for it.
  static const int own[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT};
  sigset_t signals;
  sigfillset(&signals);
  for (size_t i = 0; i < G_N_ELEMENTS(own); ++i)
    sigdelset(&signals, own[i]);
  sigset_t mask;
  sigprocmask(SIG_BLOCK, &signals, &mask);

  struct witness witness = start_witness();
  int error = 0;
  int ending = wait_for(start_command(command, &mask, witness, &error), witness,
                        &signals);
  kill(witness.pid, SIGKILL);
  waitpid(witness.pid, NULL, 0);
  close(witness.socket);
  if (error) {
    warn("cannot run '%s': %s", *command, strerror(error));
    exit(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
  }
  // Those that came with the end were for the command, and not for the report.
  while (sigtimedwait(&signals, NULL, &(struct timespec){0}) > 0)
    ;
  sigprocmask(SIG_SETMASK, &mask, NULL);
  return ending;
}
