// Runs a command under ptrace, and spoils its system calls:
//
//   inject list - COMMAND...         prints the number of each call
//   inject FAULT N COMMAND...        spoils the Nth call, from 1
//   inject refuse-mmap|refuse-locks|refuse-tmpfile - COMMAND...
//   inject break-large-write - COMMAND...   fails one after its first page
//   inject as-btrfs - COMMAND...     prints each write and each setting of flags
//
// FAULT is an errno; "kill", before the call; "stop", likewise; "short", which
// halves a write; or "tear", which kills after the first page of one.
//
// Only calls between drive's "arm" and "disarm" count, and not those of the
// loader or of drive itself. The status is the command's, or 128 + its signal.

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef __x86_64__
#error "port the register names"
#endif

enum { LOADER_SIZE = 0x30000, PAGE = 4096 };

static const char *fault;
static long target, seen;
static unsigned long long loader;
static bool armed;

/// What to do when a call of this process returns.
static struct {
  pid_t pid;
  int error;
} pending;

static bool is(const char *name) { return !strcmp(fault, name); }

static bool belongs_to_runtime(const struct user_regs_struct *call) {
  switch (call->orig_rax) {
  case SYS_brk:
  case SYS_clone:
  case SYS_exit_group:
  case SYS_getrandom:
  case SYS_set_robust_list:
  case SYS_wait4:
    return false;
  default:
    return armed && call->rip - loader >= LOADER_SIZE;
  }
}

static int refusal(const struct user_regs_struct *call) {
  unsigned long long number = call->orig_rax;
  if (is("refuse-mmap") && number == SYS_mmap && call->r10 & MAP_SHARED &&
      !(call->r10 & MAP_ANONYMOUS))
    return ENODEV;
  if (is("refuse-locks") && number == SYS_fcntl && call->rsi >= F_OFD_GETLK &&
      call->rsi <= F_OFD_SETLKW)
    return ENOLCK;
  if (is("refuse-tmpfile") && number == SYS_openat &&
      (call->rdx & O_TMPFILE) == O_TMPFILE)
    return EOPNOTSUPP;
  return 0;
}

/// Applies FAULT to a call. Returns the error that it is to fail with, or 0.
static int spoil(pid_t pid, struct user_regs_struct *call) {
  bool writes = call->orig_rax == SYS_pwrite64;
  unsigned long long in_page = PAGE - call->r10 % PAGE;
  if (is("kill") || is("stop")) {
    kill(pid, is("kill") ? SIGKILL : SIGSTOP);
  } else if (is("short") && writes) {
    call->rdx -= call->rdx / 2;
  } else if (is("tear") && writes) {
    call->rdx = call->rdx < in_page ? call->rdx : in_page;
    pending.pid = pid;
  }
  return (int)strtol(fault, NULL, 10);
}

static int break_large_write(struct user_regs_struct *call) {
  static bool is_broken;
  if (call->orig_rax != SYS_pwrite64 || call->rdx <= PAGE)
    return 0;
  if (is_broken)
    return EIO;
  is_broken = true;
  call->rdx = PAGE;
  return 0;
}

/// Call this as a system call returns.
static void pretend_btrfs(pid_t pid, struct user_regs_struct *call) {
  if (call->orig_rax == SYS_fstatfs)
    ptrace(PTRACE_POKEDATA, pid, call->rsi, (long)BTRFS_SUPER_MAGIC);
  if (call->orig_rax == SYS_pwrite64)
    puts("write");
  if (call->orig_rax != SYS_ioctl)
    return;
  printf("flags %#lx\n", ptrace(PTRACE_PEEKDATA, pid, call->rdx, NULL));
  call->rax = 0;
  ptrace(PTRACE_SETREGS, pid, NULL, call);
}

static void on_entry(pid_t pid, struct user_regs_struct *call) {
  if (call->orig_rax == SYS_getppid) {
    loader = call->rdi;
    armed = call->rsi;
    return;
  }
  int error = is("break-large-write") && armed ? break_large_write(call)
                                               : refusal(call);
  if (!error && belongs_to_runtime(call)) {
    if (is("list"))
      printf("%llu\n", call->orig_rax);
    if (++seen == target)
      error = spoil(pid, call);
  }
  if (error) {
    // Linux closes the descriptor whatever close returns.
    call->orig_rax = call->orig_rax == SYS_close ? SYS_close : -1ULL;
    pending.pid = pid;
    pending.error = error;
  }
  ptrace(PTRACE_SETREGS, pid, NULL, call);
}

static void on_return(pid_t pid, struct user_regs_struct *call) {
  if (is("as-btrfs") && armed)
    pretend_btrfs(pid, call);
  if (pid != pending.pid)
    return;
  pending.pid = 0;
  call->rax = (unsigned long long)-pending.error;
  ptrace(PTRACE_SETREGS, pid, NULL, call);
  if (!pending.error)
    kill(pid, SIGKILL);
}

static void on_system_call(pid_t pid) {
  struct __ptrace_syscall_info info;
  struct user_regs_struct call;
  if (ptrace(PTRACE_GET_SYSCALL_INFO, pid, sizeof info, &info) < 0 ||
      ptrace(PTRACE_GETREGS, pid, NULL, &call) < 0)
    return;
  (info.op == PTRACE_SYSCALL_INFO_ENTRY ? on_entry : on_return)(pid, &call);
}

int main(int argc, char **argv) {
  if (argc < 4)
    return 2;
  fault = argv[1];
  target = strtol(argv[2], NULL, 10);
  pid_t first = fork();
  if (!first) {
    ptrace(PTRACE_TRACEME, 0, NULL, NULL);
    execvp(argv[3], argv + 3);
    _exit(127);
  }

  int status, outcome = 2;
  waitpid(first, &status, 0);
  ptrace(PTRACE_SETOPTIONS, first, NULL,
         PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEEXEC |
             PTRACE_O_EXITKILL);
  ptrace(PTRACE_SYSCALL, first, NULL, NULL);
  for (pid_t pid; (pid = wait(&status)) > 0;) {
    if (!WIFSTOPPED(status)) {
      if (pid == first)
        outcome =
            WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
      continue;
    }
    long signal = WSTOPSIG(status);
    if (signal == (SIGTRAP | 0x80))
      on_system_call(pid);
    if (signal == SIGSTOP && is("stop") && seen >= target) {
      // It stays stopped until standard input ends.
      puts("stopped");
      fflush(stdout);
      while (getchar() != EOF)
        ;
    }
    bool ours = (signal & 0x7f) == SIGTRAP || signal == SIGSTOP;
    ptrace(PTRACE_SYSCALL, pid, NULL, ours ? 0 : signal);
  }
  return outcome;
}
