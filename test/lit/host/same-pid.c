// Parent and child are both process 1, in nested namespaces. The child's reset
// must leave the parent's counts alone, with or without fork handlers.
//
// RUN: clang -D_GNU_SOURCE %cflags %s %link -o main
// RUN: for way in fork _Fork; do rm -rf p && \
// RUN:   isolated "unshare --pid --fork ./main $way" && expect-counts work=4 || exit; done

#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

void __llvm_profile_reset_counters(void);

__attribute__((noinline)) void work(void) { __asm__(""); }

int main(int argc, char **argv) {
  (void)argc;
  work(), work(), work();
  if (getpid() != 1 || unshare(CLONE_NEWPID))
    return 2;
  if (!(*argv[1] == '_' ? _Fork() : fork())) {
    __llvm_profile_reset_counters();
    work();
    return getpid() != 1;
  }
  int status;
  return wait(&status) < 0 || status;
}
