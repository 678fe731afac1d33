// While one thread is in a fork handler of the program's, another loads and
// unloads libraries, calls the API and runs a module's code for the first time.
// The handler waits for all that, as if for a lock that the other thread held.
//
// RUN: make-libs "a b" -DEARN_LANE %cflags %link
// RUN: clang -c %s -o main.o && clang main.o %link -o with-api && clang main.o -o plain
// RUN: for host in with-api plain; do rm -rf p && \
// RUN:   silent timeout 60 ./$host && expect-counts a=1 b=1 || exit; done

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((weak)) int __llvm_profile_write_file(void);

static void *first;

static void *work(void *unused) {
  void *second = dlopen("./b.so", RTLD_NOW);
  ((void (*)(void))dlsym(first, "a"))();
  ((void (*)(void))dlsym(second, "b"))();
  if ((__llvm_profile_write_file && __llvm_profile_write_file()) ||
      dlclose(first) || dlclose(second))
    abort();
  return unused;
}

static void prepare(void) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, work, NULL) || pthread_join(thread, NULL))
    abort();
}

int main(void) {
  // The handler that is registered first runs last.
  pthread_atfork(prepare, NULL, NULL);
  first = dlopen("./a.so", RTLD_NOW);
  if (!fork())
    _exit(0);
  int status;
  return wait(&status) < 0 || status;
}
