// The program forbids all but its own system calls. With EVERPROF_SANDBOX, it
// then starts a thread, forks, unloads a library and exits, and all is counted.
//
// RUN: for counters in bias thread; do for link in '%link' '%link-gold'; do rm -rf p && \
// RUN:   flags="$(everprof flags --compile --counters $counters) $link" && \
// RUN:   make-libs a $flags && clang -D_GNU_SOURCE %s $flags -o main && \
// RUN:   EVERPROF_SANDBOX=1 silent ./main busy && expect-counts a=3 main=1 && \
// RUN:   test $(lanes p/*) = 2 && ends-with 159 0 ./main busy || exit; done; done
//
// Without it, an exit needs only the two calls that docs/sandboxes.md lists.
//
// RUN: rm -r p && silent ./main plain && expect-counts main=1

#include <dlfcn.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void allow_only(const int *calls, size_t count) {
  struct sock_filter steps[64] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))};
  for (size_t i = 0; i < count; ++i)
    steps[1 + i] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K,
                                                calls[i], count - i, 0);
  steps[count + 1] =
      (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS);
  steps[count + 2] =
      (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
            &(struct sock_fprog){count + 3, steps}))
    abort();
}

#define ALLOW_ONLY(...)                                                        \
  allow_only((int[]){__VA_ARGS__}, sizeof((int[]){__VA_ARGS__}) / sizeof(int))

static void (*a)(void);

static void *work(void *unused) {
  a();
  return unused;
}

int main(int argc, char **argv) {
  (void)argc;
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  void *library = dlopen("./a.so", RTLD_NOW);
  a = (void (*)(void))dlsym(library, "a");
  if (*argv[1] == 'p') {
    ALLOW_ONLY(SYS_exit_group, SYS_rt_sigprocmask, SYS_newfstatat);
    return 0;
  }

  ALLOW_ONLY(SYS_exit_group, SYS_exit, SYS_clone, SYS_clone3, SYS_wait4,
             SYS_futex, SYS_mmap, SYS_munmap, SYS_mprotect, SYS_madvise,
             SYS_rt_sigprocmask, SYS_rt_sigaction, SYS_set_robust_list,
             SYS_rseq, SYS_prctl);
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
  ALLOW_ONLY(SYS_exit_group, SYS_clone, SYS_wait4, SYS_set_robust_list,
             SYS_munmap);
  a();
  if (!fork()) {
    a();
    return 0;
  }
  int status;
  return wait(&status) < 0 || status || dlclose(library);
}
