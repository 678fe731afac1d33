// Threads fork while others load, unload and call the API; and vfork and
// posix_spawn, which run no fork handlers, disturb nothing.
//
// RUN: make-libs a %cflags %link
// RUN: make-libs b %cflags %link-gold
// RUN: clang -O2 %cflags -fprofile-update=atomic %s %link -pthread -o main
// RUN: killed ./main
// RUN: expect-counts in_child=200 in_parent=200000 after_vfork=2 after_exec=2 a=200 b=200

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int __llvm_profile_write_file(void);
extern char **environ;

static volatile int sink;
static pthread_mutex_t loader = PTHREAD_MUTEX_INITIALIZER;

void in_child(void) { sink = 1; }
void in_parent(void) { sink = 1; }
void after_vfork(void) { sink = 1; }
void after_exec(void) { sink = 1; }

static void reap(pid_t child) {
  int status;
  if (waitpid(child, &status, 0) != child || status)
    abort();
}

static void *forking(void *unused) {
  for (int i = 0; i < 100; ++i) {
    // glibc itself is not safe against a fork in the middle of dlclose.
    pthread_mutex_lock(&loader);
    pid_t child = fork();
    pthread_mutex_unlock(&loader);
    if (!child) {
      in_child();
      _exit(__llvm_profile_write_file());
    }
    reap(child);
  }
  return unused;
}

static void *loading(void *name) {
  const char path[] = {'.', '/', *(char *)name, '.', 's', 'o', 0};
  for (int i = 0; i < 200; ++i) {
    pthread_mutex_lock(&loader);
    void *library = dlopen(path, RTLD_NOW);
    ((void (*)(void))dlsym(library, name))();
    dlclose(library);
    pthread_mutex_unlock(&loader);
  }
  return NULL;
}

static void *writing(void *unused) {
  for (int i = 0; i < 100000; ++i) {
    in_parent();
    if (i % 100 == 0 && __llvm_profile_write_file())
      abort();
  }
  return unused;
}

// A program's own fork handler may call the runtime.
static void before_fork(void) {
  if (__llvm_profile_write_file())
    abort();
}

int main(int argc, char **argv) {
  if (argc > 1) {
    after_exec();
    return 0;
  }
  pthread_atfork(before_fork, NULL, NULL);
  void *(*const tasks[])(void *) = {forking, forking, loading,
                                    loading, writing, writing};
  pthread_t threads[6];
  for (int i = 0; i < 6; ++i)
    pthread_create(&threads[i], NULL, tasks[i], i % 2 ? "a" : "b");
  for (int i = 0; i < 6; ++i)
    pthread_join(threads[i], NULL);

  char *again[] = {argv[0], "again", NULL};
  // NOLINTNEXTLINE(*.vfork,bugprone-unsafe-functions)
  pid_t child = vfork();
  if (!child) {
    execv(again[0], again);
    _exit(1);
  }
  reap(child);
  after_vfork();
  if (posix_spawn(&child, again[0], NULL, NULL, again, environ))
    abort();
  reap(child);
  after_vfork();
  raise(SIGKILL);
}
