// A function's counts are exact if it is interrupted and goes on elsewhere: as a
// fiber on another thread, beside a thread that it has started, or under a
// signal handler that runs it too. The program prints its own tally.
//
// RUN: for level in -O0 -O2; do clang $level %cflags %s %link -pthread -o main && \
// RUN:   for event in fiber thread signal; do rm -rf p && \
// RUN:     killed ./main $event > tally && expect-counts step=$(cat tally) || exit; done; done

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <ucontext.h>

enum { ROUNDS = 5000000 };

static _Atomic long tally;
static _Atomic int signals;
static ucontext_t fiber, first_home, second_home;
static pthread_t other;
static volatile int sink;

static inline __attribute__((always_inline)) void step(void) { sink = 1; }

// Its steps are in the frame of its caller, with no call among them.
#define SPIN(rounds)                                                           \
  do {                                                                         \
    for (int i = 0; i < (rounds); ++i)                                         \
      step();                                                                  \
    tally += (rounds);                                                         \
  } while (0)

static void *spin(void *unused) {
  SPIN(ROUNDS);
  return unused;
}

static void wander(void) {
  SPIN(ROUNDS);
  swapcontext(&fiber, &first_home);
  SPIN(ROUNDS);
}

static void *take_over(void *unused) {
  swapcontext(&second_home, &fiber);
  return unused;
}

static void *idle(void *unused) { return unused; }

static void move_fiber(void) {
  char stack[1 << 16];
  pthread_create(&other, NULL, idle, NULL);
  pthread_join(other, NULL);
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  fiber.uc_link = &second_home;
  makecontext(&fiber, wander, 0);
  swapcontext(&first_home, &fiber);
  pthread_create(&other, NULL, take_over, NULL);
  SPIN(ROUNDS);
  pthread_join(other, NULL);
}

static void start_thread(void) {
  SPIN(ROUNDS);
  pthread_create(&other, NULL, spin, NULL);
  SPIN(ROUNDS);
  pthread_join(other, NULL);
}

static void handle(int number) {
  SPIN(number);
  ++signals;
}

static void take_signals(void) {
  signal(SIGALRM, handle);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
  while (signals < 1000)
    SPIN(ROUNDS / 100);
  signal(SIGALRM, SIG_IGN);
}

int main(int argc, char **argv) {
  const char *event = argv[argc - 1];
  (!strcmp(event, "fiber")    ? move_fiber
   : !strcmp(event, "thread") ? start_thread
                              : take_signals)();
  printf("%ld\n", tally);
  fflush(stdout);
  raise(SIGKILL);
}
