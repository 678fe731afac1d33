// Getting a lane changes none of a function's registers, nor its red zone.
//
// RUN: clang -O2 %cflags %s %link -pthread -o main && silent ./main
// RUN: test $(lanes p/*) = 2
// RUN: llvm-objdump -d $(dirname %plugin)/x86_64-{linux-gnu,w64-mingw32}/libeverprof.a > runtime
// RUN: grep syscall runtime && not grep '%[xyz]mm' runtime

#include <pthread.h>

__attribute__((noinline)) double mix(long a, long b, long c, long d, long e,
                                     long f, double x, double y) {
  volatile long kept[] = {a, b, c, d, e, f};
  for (long i = 0; i < 10000 * a; ++i)
    x += y * (double)(kept[i % 6] + b + c + d + e + f);
  return x;
}

static void *idle(void *unused) { return unused; }

int main(int argc, char **argv) {
  (void)argv;
  double alone = mix(argc, 2, 3, 4, 5, 6, 0.5, 0.25 * argc);
  pthread_t thread;
  pthread_create(&thread, NULL, idle, NULL);
  pthread_join(thread, NULL);
  return mix(argc, 2, 3, 4, 5, 6, 0.5, 0.25 * argc) != alone;
}
