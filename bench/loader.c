// loader load|fork|thread TIMES LIBRARY...: loads the libraries; then that many
// times forks a child that exits, or runs a thread that calls each library.
// Prints the microseconds that loading took, or else each repetition; and the
// peak resident kilobytes.

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void (*functions[1 << 16])(void);
static int count;

static double microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void *call_all(void *unused) {
  for (int i = 0; i < count; ++i)
    functions[i]();
  return unused;
}

static int fork_child(void) {
  int status;
  pid_t child = fork();
  if (!child)
    _exit(0);
  return waitpid(child, &status, 0) != child || status;
}

static int run_thread(void) {
  pthread_t thread;
  return pthread_create(&thread, NULL, call_all, NULL) ||
         pthread_join(thread, NULL);
}

int main(int argc, char **argv) {
  double start = microseconds();
  for (; count + 3 < argc; ++count)
    if (!(functions[count] = dlsym(dlopen(argv[count + 3], RTLD_NOW), "f")))
      return 1;
  call_all(NULL);

  long times = strtol(argv[2], NULL, 10);
  if (strcmp(argv[1], "load") != 0) {
    int (*step)(void) = strcmp(argv[1], "fork") ? run_thread : fork_child;
    if (step()) // The first may have to make a lane.
      return 1;
    start = microseconds();
    for (long i = 0; i < times; ++i)
      if (step())
        return 1;
  }
  printf("%f ", (microseconds() - start) / (double)times);

  FILE *status = fopen("/proc/self/status", "r");
  if (!status)
    return 1;
  for (char line[256]; fgets(line, sizeof line, status);)
    if (!strncmp(line, "VmHWM:", 6))
      printf("%ld\n", strtol(line + 6, NULL, 10));
  fclose(status);
  return 0;
}
