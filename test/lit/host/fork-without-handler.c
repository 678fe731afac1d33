// A library that a threaded program loads has no fork handler before glibc 2.36.
// The child gets its own counts and its own file all the same.
//
// RUN: make-libs a %cflags %link && clang %s -o main
// RUN: LLVM_PROFILE_FILE=p/%%p.profraw silent ./main > pids
// RUN: expect-counts a=1 p/$(tail -n 1 pids).profraw && expect-counts a=2 p/$(head -n 1 pids).profraw

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static void *rest(void *unused) {
  pause();
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, rest, NULL);
  void (*a)(void) = (void (*)(void))dlsym(dlopen("./a.so", RTLD_NOW), "a");
  a();
  if (!fork()) {
    a(), a();
    dprintf(STDOUT_FILENO, "%d\n", getpid());
    _exit(0);
  }
  wait(NULL);
  printf("%d\n", getpid());
  return 0;
}
