#include "subprocess.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

int open_buffer(void) {
  int fd = memfd_create("buffer", MFD_CLOEXEC);
  if (fd < 0)
    fail("cannot hold a program's input or output: %s", strerror(errno));
  return fd;
}

char *close_buffer(int fd) {
  off_t end = lseek(fd, 0, SEEK_END);
  size_t size = end > 0 ? (size_t)end : 0;
  char *text = allocate(size + 1);
  ssize_t count = 1;
  for (size_t done = 0; done < size && count > 0; done += (size_t)count)
    count = pread(fd, text + done, size - done, (off_t)done);
  close(fd);
  return text;
}

static void end_with_parent(void *parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != *(pid_t *)parent)
    _exit(EXIT_FAILURE);
}

pid_t fork_or_fail(void) {
  pid_t child = fork();
  if (child < 0)
    fail("cannot start a process: %s", strerror(errno));
  return child;
}

pid_t fork_helper(void) {
  fflush(NULL);
  pid_t parent = getpid(), child = fork_or_fail();
  if (!child)
    end_with_parent(&parent);
  return child;
}

bool execute(const char *const *argv, int input, int output, char **errors) {
  int buffer = open_buffer(), status = 0;
  pid_t parent = getpid(), child;
  g_autoptr(GError) error = NULL;
  fflush(NULL);
  if (!g_spawn_async_with_fds(NULL, (char **)argv, NULL,
                              G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                  G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                              end_with_parent, &parent, &child, input, output,
                              buffer, &error)) {
    close(buffer);
    *errors = g_strdup_printf("%s\n", error->message);
    return false;
  }
  if (waitpid(child, &status, 0) < 0)
    fail("cannot wait for %s: %s", argv[0], strerror(errno));

  *errors = close_buffer(buffer);
  if (WIFSIGNALED(status))
    *errors = g_strdup_printf("%s: %s\n", argv[0], strsignal(WTERMSIG(status)));
  return !status;
}

char *capture(const char *const *argv, char **errors) {
  int buffer = open_buffer();
  bool succeeded = execute(argv, STDIN_FILENO, buffer, errors);
  if (succeeded)
    return close_buffer(buffer);
  close(buffer);
  return NULL;
}

void set_variable(const char *name, const char *value) {
  if (setenv(name, value, 1))
    ep_check_memory(NULL);
}
