// writers threads|workers COUNT CALLS LIBRARY: starts that many, which each
// call the library so often and then stay. Prints the seconds until all are
// done, and then what all processes together have of mappings and of kilobytes
// in memory.

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void (*function)(void);
static long calls;
static int done[2];

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void call_library(void) {
  for (long i = 0; i < calls; ++i)
    function();
  if (write(done[1], "", 1) != 1)
    abort();
}

static void *work(void *unused) {
  call_library();
  pause();
  return unused;
}

static void add_usage(pid_t process, long *mappings, long *kilobytes) {
  char line[4096];
  snprintf(line, sizeof line, "/proc/%d/smaps", process);
  FILE *maps = fopen(line, "r");
  if (!maps)
    abort();
  while (fgets(line, sizeof line, maps))
    if (!strncmp(line, "Pss:", 4)) {
      ++*mappings;
      *kilobytes += strtol(line + 4, NULL, 10);
    }
  fclose(maps);
}

int main(int argc, char **argv) {
  static pid_t workers[1000];
  if (argc != 5 || pipe(done))
    return 1;
  long count = strtol(argv[2], NULL, 10), forked = 0;
  calls = strtol(argv[3], NULL, 10);
  double start = seconds();
  if (count > 1000 || !(function = dlsym(dlopen(argv[4], RTLD_NOW), "f")))
    return 1;
  for (long i = 0; i < count; ++i) {
    pthread_t thread;
    if (!strcmp(argv[1], "threads")) {
      if (i + 1 == count) // The main thread is one of them.
        call_library();
      else if (pthread_create(&thread, NULL, work, NULL))
        return 1;
      continue;
    }
    pid_t child = fork();
    if (!child)
      work(NULL);
    if (child <= 0)
      _exit(1);
    workers[forked++] = child;
  }
  for (long i = 0; i < count; ++i)
    if (read(done[0], &(char){0}, 1) != 1)
      return 1;
  printf("%f ", seconds() - start);

  long mappings = 0, kilobytes = 0;
  add_usage(getpid(), &mappings, &kilobytes);
  for (long i = 0; i < forked; ++i)
    add_usage(workers[i], &mappings, &kilobytes);
  printf("%ld %ld\n", mappings, kilobytes);
  for (long i = 0; i < forked; ++i)
    kill(workers[i], SIGKILL);
  while (wait(NULL) > 0)
    ;
}
