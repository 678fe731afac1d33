// Threads that are in the middle of instrumented functions, across forks, signal
// handlers and the API.
//
// RUN: for link in '%link' '%link-gold'; do rm -rf p moved buffer && \
// RUN:   clang -O2 %cflags %s $link -pthread -o main && \
// RUN:   killed ./main fork && expect-counts work=6000000 in_child=4000000 forker.1=1 && \
// RUN:   rm -rf p && killed ./main signal && expect-counts work=3000000 handler=300 && \
// RUN:   rm -rf p && killed ./main api && expect-counts work=3000000 && \
// RUN:   expect-counts work=6000000 buffer && expect-counts work=6000000 moved && \
// RUN:   rm -rf p moved && killed ./main busy && expect-counts work=60000000 p/* moved \
// RUN:   || exit; done

#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void __llvm_profile_reset_counters(void);
void __llvm_profile_set_filename(const char *);
int __llvm_profile_write_file(void);
int __llvm_profile_dump(void);
uint64_t __llvm_profile_get_size_for_buffer(void);
int __llvm_profile_write_buffer(char *);

enum { THREADS = 3, CALLS_EACH = 1000000 };

static pthread_t threads[THREADS];
static pthread_barrier_t barrier;
static _Atomic int handled;

__attribute__((noinline)) void work(void) { __asm__ volatile(""); }
__attribute__((noinline)) void in_child(void) { __asm__ volatile(""); }
void handler(int number) { ++handled; }

static void *worker(void *unused) {
  for (;;) {
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < CALLS_EACH; ++i)
      work();
    pthread_barrier_wait(&barrier);
  }
}

static void run_round(void (*meanwhile)(void)) {
  pthread_barrier_wait(&barrier);
  if (meanwhile)
    meanwhile();
  pthread_barrier_wait(&barrier);
}

static void *child_work(void *unused) {
  for (int i = 0; i < CALLS_EACH; ++i)
    in_child();
  return unused;
}

// Both sides go on in this frame, and the child starts a thread of its own.
void forker(void) {
  pid_t child = fork();
  if (!child) {
    pthread_create(threads, NULL, child_work, NULL);
    child_work(NULL);
    pthread_join(threads[0], NULL);
    child_work(NULL);
    raise(SIGKILL);
  }
  child_work(NULL);
  wait(NULL);
}

static void send_signals(void) {
  for (int i = 0; i < 300; ++i) {
    pthread_kill(threads[i % THREADS], SIGUSR1);
    while (handled <= i)
      usleep(10);
  }
}

static void change_files(void) {
  __llvm_profile_set_filename("moved");
  __llvm_profile_write_file();
  __llvm_profile_set_filename(getenv("LLVM_PROFILE_FILE"));
}

static void use_api(void) {
  run_round(NULL);
  __llvm_profile_reset_counters();
  run_round(NULL);
  __llvm_profile_write_file(); // This round stays in the first file.
  run_round(NULL);
  __llvm_profile_set_filename("moved");

  static char buffer[1 << 20];
  size_t size = __llvm_profile_get_size_for_buffer();
  __llvm_profile_write_buffer(buffer);
  FILE *file = fopen("buffer", "wb");
  if (!file)
    abort();
  fwrite(buffer, 1, size, file);
  fclose(file);

  __llvm_profile_dump();
  run_round(NULL); // This one is discarded.
  __llvm_profile_reset_counters();
  run_round(NULL);
}

int main(int argc, char **argv) {
  signal(SIGUSR1, handler);
  pthread_barrier_init(&barrier, NULL, THREADS + 1);
  for (int i = 0; i < THREADS; ++i)
    pthread_create(&threads[i], NULL, worker, NULL);
  if (!strcmp(argv[1], "fork")) {
    run_round(NULL);
    run_round(forker);
  } else if (!strcmp(argv[1], "signal")) {
    run_round(send_signals);
  } else if (!strcmp(argv[1], "api")) {
    use_api();
  } else {
    for (int i = 0; i < 20; ++i)
      run_round(change_files);
  }
  raise(SIGKILL);
}
