// crowd KIND THREADS CALLS [LIBRARY]: each thread calls "a" that often, and then
// the process is killed. The kinds of threads are:
//
//   live    They all exist before the library is loaded, and at the kill.
//   polite  Live ones that make the first half of their calls one at a time. So
//           none finds another claiming, and the number of lanes is certain.
//   short   They run four at a time.

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((weak)) void a(void);

static void (*function)(void) = a;
static pthread_barrier_t barrier;
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static long calls, calls_alone;

static void call(long times) {
  for (long i = 0; i < times; ++i)
    function();
}

static void *pass_by(void *unused) {
  call(calls);
  return unused;
}

static void *live(void *unused) {
  pthread_barrier_wait(&barrier);
  pthread_mutex_lock(&turn);
  call(calls_alone);
  pthread_mutex_unlock(&turn);
  pthread_barrier_wait(&barrier);
  call(calls - calls_alone);
  pthread_barrier_wait(&barrier);
  pause();
  return unused;
}

int main(int argc, char **argv) {
  int stay = strcmp(argv[1], "short") != 0;
  long count = strtol(argv[2], NULL, 10);
  calls = strtol(argv[3], NULL, 10);
  calls_alone = strcmp(argv[1], "polite") == 0 ? calls / 2 : 0;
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
  for (int i = 0; stay && i < 3; ++i)
    pthread_barrier_wait(&barrier);
  for (long i = 0; !stay && i < count + 4; ++i)
    if ((i >= 4 && pthread_join(threads[i % 4], NULL)) ||
        (i < count && pthread_create(&threads[i % 4], &small, pass_by, NULL)))
      return 1;
  raise(SIGKILL);
}
