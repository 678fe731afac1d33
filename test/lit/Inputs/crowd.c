// crowd live|short THREADS CALLS [LIBRARY]: each thread calls "a" that often, and
// then the process is killed. Live threads all exist before the library is
// loaded, and at the kill; short ones run four at a time.

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((weak)) void a(void);

static void (*function)(void) = a;
static pthread_barrier_t barrier;
static long calls;

static void *call(void *unused) {
  for (long i = 0; i < calls; ++i)
    function();
  return unused;
}

static void *live(void *unused) {
  pthread_barrier_wait(&barrier);
  call(NULL);
  pthread_barrier_wait(&barrier);
  pause();
  return unused;
}

int main(int argc, char **argv) {
  int stay = !strcmp(argv[1], "live");
  long count = strtol(argv[2], NULL, 10);
  calls = strtol(argv[3], NULL, 10);
  pthread_t threads[4];
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 32768);
  pthread_barrier_init(&barrier, NULL, (unsigned)count + 1);
  for (long i = 0; stay && i < count; ++i)
    if (pthread_create(threads, &small, live, NULL))
      return 1;

  if (argc > 4 && !(function = dlsym(dlopen(argv[4], RTLD_NOW), "a")))
    return 1;
  for (int i = 0; stay && i < 2; ++i)
    pthread_barrier_wait(&barrier);
  for (long i = 0; !stay && i < count + 4; ++i)
    if ((i >= 4 && pthread_join(threads[i % 4], NULL)) ||
        (i < count && pthread_create(&threads[i % 4], &small, call, NULL)))
      return 1;
  raise(SIGKILL);
}
