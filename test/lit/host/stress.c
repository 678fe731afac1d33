// Threads fork, load and unload libraries, start other threads and call the
// API, all at once, beside a fork handler that takes a lock of the program's.
// Each round ends with an exit in the middle of it all.
//
// With EVERPROF_STRESS_SECONDS, it runs that long, and no step may take a
// second.
//
// RUN: make-libs "a b" -DEARN_LANE %cflags %link
// RUN: make-libs c %cflags %link-gold
// RUN: make-libs d %cflags %link $INPUTS/value_sites.c
// RUN: clang -O1 -D_GNU_SOURCE -I%build/include %s %link -o main
// RUN: silent ./main ${EVERPROF_STRESS_SECONDS:-0} | tee totals
// RUN: everprof check p
// RUN: expect-counts a=$(cut -d " " -f 1 totals)

#include "everprof.h"

#include <assert.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

int __llvm_profile_write_file(void);

enum { FEWEST_ROUNDS = 10, FORKS_IN_ROUND = 100, HANG_SECONDS = 120 };

/// All processes share this.
static struct {
  _Atomic long calls, steps, slowest_microseconds;
} *totals;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
/// An exit must not come between a call of `a` and its tally.
static pthread_rwlock_t tallying =
    PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static void (*a)(void);

static void lock(void) { pthread_mutex_lock(&mutex); }
static void unlock(void) { pthread_mutex_unlock(&mutex); }

static long microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void call_a(void) {
  for (int i = 0; i < 100; ++i)
    a();
  totals->calls += 100;
}

static void *run_task(void *holds_mutex) {
  pthread_rwlock_rdlock(&tallying);
  if (holds_mutex)
    lock();
  call_a();
  if (holds_mutex)
    unlock();
  pthread_rwlock_unlock(&tallying);
  return NULL;
}

static void start_thread(unsigned choice) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, run_task, choice % 2 ? &mutex : NULL))
    abort();
  pthread_join(thread, NULL);
}

static void reload(unsigned choice) {
  const char name[] = {(char)('b' + choice % 3), 0};
  char path[16];
  snprintf(path, sizeof path, "./%s.so", name);
  bool holds_mutex = choice / 3 % 2;
  if (holds_mutex)
    lock();
  void *library = dlopen(path, RTLD_NOW);
  ((void (*)(void))dlsym(library, name))();
  dlclose(library);
  if (holds_mutex)
    unlock();
}

static void call_api(unsigned choice) {
  int result = choice % 2 ? __llvm_profile_write_file()
                          : everprof_list_modules(NULL, NULL);
  assert(result >= 0);
}

static void fork_child(unsigned choice) {
  pthread_rwlock_rdlock(&tallying);
  pid_t child = fork();
  if (!child) {
    alarm(HANG_SECONDS);
    call_a();
    call_api(choice);
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  if (status) {
    fprintf(stderr, "a child ended with %#x\n", status);
    abort();
  }
  pthread_rwlock_unlock(&tallying);
}

static void take_step(void (*step)(unsigned), unsigned *seed) {
  long start = microseconds();
  step((unsigned)rand_r(seed));
  long taken = microseconds() - start, slowest = totals->slowest_microseconds;
  if (taken > slowest)
    totals->slowest_microseconds = taken;
  ++totals->steps;
}

static void *take_steps(void *step) {
  for (unsigned seed = (unsigned)totals->steps;;)
    take_step((void (*)(unsigned))step, &seed);
}

static _Noreturn void run_round(unsigned seed) {
  alarm(HANG_SECONDS);
  pthread_atfork(lock, unlock, unlock);
  a = (void (*)(void))dlsym(dlopen("./a.so", RTLD_NOW), "a");
  void (*steps[])(unsigned) = {fork_child,   reload,       reload,
                               start_thread, start_thread, call_api};
  for (size_t i = 0; i < sizeof steps / sizeof *steps; ++i) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, take_steps, (void *)steps[i]))
      abort();
  }
  for (int i = 0; i < FORKS_IN_ROUND; ++i)
    take_step(fork_child, &seed);
  pthread_rwlock_wrlock(&tallying);
  exit(0);
}

int main(int argc, char **argv) {
  (void)argc;
  long limit = strtol(argv[1], NULL, 10) * 1000000, start = microseconds();
  totals = mmap(NULL, sizeof *totals, PROT_READ | PROT_WRITE,
                MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  unsigned rounds = 0;
  for (; rounds < FEWEST_ROUNDS || microseconds() - start < limit; ++rounds) {
    if (!fork())
      run_round(rounds);
    int status;
    if (wait(&status) < 0 || status) {
      fprintf(stderr, "round %u ended with %#x\n", rounds, status);
      return 1;
    }
  }
  printf("%ld calls, %u rounds, %ld steps; the slowest took %ld ms\n",
         totals->calls, rounds, totals->steps,
         totals->slowest_microseconds / 1000);
  return limit && totals->slowest_microseconds >= 1000000;
}
