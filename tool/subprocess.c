#include "subprocess.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/// Unlike a pipe, it needs no one to read it while the program runs.
static int open_buffer(void) {
  int fd = memfd_create("output", MFD_CLOEXEC);
  if (fd < 0)
    fail("cannot hold a program's output: %s", strerror(errno));
  return fd;
}

static char *close_buffer(int fd) {
  off_t end = lseek(fd, 0, SEEK_END);
  size_t size = end > 0 ? (size_t)end : 0;
  char *text = allocate(size + 1);
  ssize_t count = 1;
  for (size_t done = 0; done < size && count > 0; done += (size_t)count)
    count = pread(fd, text + done, size - done, (off_t)done);
  close(fd);
  return text;
}

bool execute(const char *const *argv, int output, char **errors) {
  int buffer = open_buffer(), status = 0;
  posix_spawn_file_actions_t actions;
  if (posix_spawn_file_actions_init(&actions) ||
      posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) ||
      posix_spawn_file_actions_adddup2(&actions, buffer, STDERR_FILENO))
    fail("cannot run %s: out of memory or file descriptors", argv[0]);
  pid_t child;
  int error =
      posix_spawnp(&child, argv[0], &actions, NULL, (char **)argv, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (!error && waitpid(child, &status, 0) < 0)
    error = errno;

  *errors = close_buffer(buffer);
  if (error || WIFSIGNALED(status))
    *errors = format("%s: %s\n", argv[0],
                     error ? strerror(error) : strsignal(WTERMSIG(status)));
  return !error && !status;
}

char *capture(const char *const *argv, char **errors) {
  int buffer = open_buffer();
  bool succeeded = execute(argv, buffer, errors);
  if (succeeded)
    return close_buffer(buffer);
  close(buffer);
  return NULL;
}
