// The child of a vfork runs a module's code and calls the API, in its parent's
// memory. The parent's threads keep their lanes, and the parent its counts.
//
// RUN: make-libs a -DEARN_LANE %cflags %link
// RUN: clang %s %link -o main
// RUN: LLVM_PROFILE_FILE=p/%%p.profraw silent ./main && expect-counts a=3
// RUN: test $(ls p | wc -l) = 1 -a $(lanes p/*) = 4

#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

int __llvm_profile_write_file(void);
void __llvm_profile_reset_counters(void);

static void (*a)(void);
static pthread_barrier_t has_lane;

static void *keep_lane(void *unused) {
  a();
  pthread_barrier_wait(&has_lane);
  pause();
  return unused;
}

static void visit_from_child(void) {
  // NOLINTBEGIN(*vfork,*Vfork,*unsafe-functions): programs do this.
  if (!vfork()) {
    a();
    _exit(__llvm_profile_write_file());
  }
  // NOLINTEND(*vfork,*Vfork,*unsafe-functions)
  wait(NULL);
}

int main(void) {
  a = (void (*)(void))dlsym(dlopen("./a.so", RTLD_NOW), "a");
  pthread_barrier_init(&has_lane, NULL, 2);
  for (int i = 0; i < 2; ++i) {
    visit_from_child();
    pthread_t thread;
    pthread_create(&thread, NULL, keep_lane, NULL);
    pthread_barrier_wait(&has_lane);
  }
  // This drops the second thread's call, and the next.
  a();
  __llvm_profile_reset_counters();
  return 0;
}
