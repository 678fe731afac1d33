// Children that can open nothing record in a FILE that they have inherited, so
// all share one open file. Each is killed, or else writes at exit.
//
// RUN: clang %cflags %s %link -o main
// RUN: silent ./main w+b kill && expect-counts work=120 pool
// RUN: test $(lanes pool) -le 8
//
// One that cannot be mapped is written under a lock.
//
// RUN: for mode in wb a+b; do rm pool && \
// RUN:   silent ./main $mode exit && expect-counts work=120 pool || exit; done

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

int __llvm_profile_set_file_object(FILE *, int);
int fork(void);

static void forbid_opening(void) {
  struct sock_filter steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
            &(struct sock_fprog){4, steps}))
    abort();
}

void work(void) {}

int main(int argc, char **argv) {
  (void)argc;
  FILE *pool = fopen("pool", argv[1]);
  for (int i = 0; i < 40; ++i) {
    if (i >= 8)
      wait(NULL);
    if (fork())
      continue;
    forbid_opening();
    work();
    __llvm_profile_set_file_object(pool, 1);
    work(), work();
    if (*argv[2] == 'k')
      raise(SIGKILL);
    return 0;
  }
  while (wait(NULL) > 0)
    ;
}
