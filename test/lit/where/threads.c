// Threads go through the same functions by different lines. Their lanes say which has gone
// which way, while a third keeps the counters moving.
//
// RUN: cp %s main.c && clang -O1 -fno-optimize-sibling-calls %cflags main.c -pthread %link -o main
// RUN: look() { rm -rf p ready && { "$@" ./main & } && trap "kill -9 $! || true" EXIT && \
// RUN:   until test -e ready; do sleep 0.05; done; everprof where p > seen && kill -9 $! && { wait $! || true; }; }
// RUN: look env && FileCheck %s --implicit-check-not=tick < seen
//
// Without lanes there is no telling, so those stacks are in pieces.
//
// RUN: look env EVERPROF_THREAD_LANES=0 && test $(grep -c '#0 .* in \(middle\|stop\)' seen) = 4
//
// A source that has changed is not quoted.
//
// RUN: sed -i 's/pause/other/' main.c && everprof where p --format json > seen && grep '"text": null' seen && not grep other seen

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

enum { ENOUGH_FOR_A_LANE = 300000 };
static pthread_barrier_t all;

static void tick(void) { getppid(); }

// CHECK-DAG: #0 main.c:[[#@LINE+7]] in stop{{[[:space:]].*[[:space:]]}}#1 main.c:[[#@LINE+14]] in middle
// CHECK-DAG: #0 main.c:[[#@LINE+8]] in stop{{[[:space:]].*[[:space:]]}}#1 main.c:[[#@LINE+15]] in middle
static void stop(int is_first) {
  for (volatile int i = 0; i < 2; ++i)
    usleep(1);
  pthread_barrier_wait(&all);
  if (is_first)
    pause();
  else
    sleep(1000);
}

static void middle(int is_first) {
  if (is_first)
    stop(1);
  else
    stop(0);
}

static void *work(void *is_first) {
  for (int i = 0; i < ENOUGH_FOR_A_LANE; ++i)
    tick();
  middle(is_first != NULL);
  return NULL;
}

// CHECK-DAG: in main
static void spin(void) {
  for (;;)
    getppid();
}

int main(void) {
  pthread_t thread;
  pthread_barrier_init(&all, NULL, 3);
  pthread_create(&thread, NULL, work, &thread);
  pthread_create(&thread, NULL, work, NULL);
  pthread_barrier_wait(&all);
  usleep(300000);
  creat("ready", 0666);
  spin();
}
