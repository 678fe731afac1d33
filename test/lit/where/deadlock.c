// Two threads wait for each other, in two libraries.
//
// RUN: for own in left right; do cp $INPUTS/where/account.c $own.c && other=$(echo leftright | sed s/$own//) && \
// RUN:   clang -O2 %cflags -DOWN=$own -DOTHER=$other -fPIC -shared $own.c %link -o lib$own.so || exit; done
// RUN: cp %s main.c && clang -O2 %cflags main.c -L. -lleft -lright -Wl,-rpath,$PWD -pthread %link -o main
// RUN: strip --strip-debug main lib*.so
//
// It is there to see while the program runs, and after it has been killed.
//
// RUN: everprof run -- ./main 2> said & run=$!
// RUN: trap 'kill $run || true' EXIT
// RUN: for i in {1..300}; do test $(everprof where 2>&1 | grep -c mutex_lock) = 2 && break; sleep 0.1 || exit; done
// RUN: everprof where --format json | grep '"running": true'
// RUN: silent everprof where > running && FileCheck %s --match-full-lines < running
// RUN: kill $run && { wait $run || true; }
// RUN: silent everprof where | diff - running
// RUN: sed '1,/never finished:$/d' said | diff - running

#include <pthread.h>
#include <stddef.h>

pthread_barrier_t both;
void left(int is_first), right(int is_first);

// CHECK:      #0 left.c:11 in left
// CHECK-NEXT:    pthread_mutex_lock(&lock);
// CHECK-NEXT: #1 right.c:14 in right
// CHECK-NEXT:    OTHER(0);
// CHECK-NEXT: #2 main.c:{{[0-9]+}} in go_right
// CHECK-NEXT:    right(1);
// CHECK-EMPTY:
// CHECK-NEXT: #0 right.c:11 in right
// CHECK:      #1 left.c:14 in left
// CHECK:      #2 main.c:{{[0-9]+}} in go_left
// CHECK:      #0 main.c:{{[0-9]+}} in main
// CHECK-NEXT:    pthread_join(threads[0], NULL);
static void *go_left(void *unused) {
  left(1);
  return unused;
}

static void *go_right(void *unused) {
  right(1);
  return unused;
}

int main(void) {
  pthread_t threads[2];
  pthread_barrier_init(&both, NULL, 2);
  pthread_create(&threads[0], NULL, go_left, NULL);
  pthread_create(&threads[1], NULL, go_right, NULL);
  pthread_join(threads[0], NULL);
  return 0;
}
