// The runtime enters none of the functions that this program has replaced, as
// it loads, forks, claims a thread's lane, reports a fault and ends. So it can
// be started from a signal handler, even with setenv's lock held.
//
// RUN: clang -D_GNU_SOURCE -fno-builtin %cflags %s %link -o main
// RUN: LLVM_PROFILE_FILE=p/all.profraw ends-with 0 1 ./main | grep /dev/null/x
// RUN: expect-counts work=3 && lanes-between 3 5
//
// All that it imports is here. docs/guarantees.md says when each is called.
//
// RUN: for target in x86_64 aarch64; do \
// RUN:   llvm-nm -uj $(dirname %plugin)/$target-linux-gnu/libeverprof.a | \
// RUN:   grep -v '^_\|^everprof\|:$\|^$' | paste -s | FileCheck %s || exit; done
// CHECK: {{^}}dl_iterate_phdr fflush fileno fseek fwrite getauxval gnu_get_libc_version malloc
// CHECK-SAME: {{^}} pthread_atfork pthread_getcpuclockid {{(pthread_self.)?}}pthread_setcancelstate{{$}}

#define REPLACE(name)                                                          \
  void replaced_##name(void) __asm__(#name);                                   \
  void replaced_##name(void) { __builtin_trap(); }

// clang-format off
REPLACE(open) REPLACE(close) REPLACE(stat) REPLACE(write) REPLACE(pwrite)
REPLACE(mmap) REPLACE(fcntl) REPLACE(getpid) REPLACE(syscall) REPLACE(getenv)
REPLACE(setenv) REPLACE(memcpy) REPLACE(memset) REPLACE(strlen) REPLACE(strcmp)
REPLACE(sigprocmask) REPLACE(getauxval) REPLACE(pthread_self) REPLACE(malloc)
    // clang-format on

    int fork(void),
    wait(int *), raise(int), execl(const char *, const char *, ...);
void (*signal(int, void (*)(int)))(int);
void __llvm_profile_initialize_file(void);
void __llvm_profile_set_filename(const char *);

int __llvm_profile_runtime;
extern char __libc_single_threaded;

static void start(int number) {
  (void)number;
  __llvm_profile_initialize_file();
}

__attribute__((noinline)) void work(void) {
  for (int i = 0; i < 5000; ++i) // Enough to get a lane.
    __asm__("");
}

int main(int argc, char **argv) {
  __libc_single_threaded = 0; // Or else no thread would need a lane.
  signal(2, start);
  raise(2);
  work();
  if (argc > 1)
    return 0;
  // The new program must see the mark that tells it to add to the file.
  if (!fork()) {
    work();
    execl(*argv, *argv, "child", (char *)0);
  }
  int status;
  wait(&status);
  __llvm_profile_set_filename("/dev/null/x");
  return status;
}
