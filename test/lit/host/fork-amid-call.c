// A fork while another thread is inside the runtime, which is waiting for a
// file that this program has locked. The child takes over, gets lanes of its
// own, and can use the API.
//
// RUN: make-libs "a b" -DEARN_LANE %cflags %link
// RUN: clang -D_GNU_SOURCE -I%build/include %s %link -o main
// RUN: export LLVM_PROFILE_FILE=p/all.profraw
// RUN: for errand in rename load; do rm -rf p && \
// RUN:   silent timeout 60 ./main $errand && expect-counts a=1001 || exit; done

#include "everprof.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

void __llvm_profile_set_filename(const char *);
void __llvm_profile_reset_counters(void);

static void (*a)(void);
static _Atomic int worker;

static void *run_errand(void *errand) {
  worker = gettid();
  if (!strcmp(errand, "rename"))
    __llvm_profile_set_filename("p/./all.profraw");
  else
    dlopen("./b.so", RTLD_NOW);
  a();
  return NULL;
}

static bool worker_sleeps(void) {
  char path[64], call[64] = "";
  snprintf(path, sizeof path, "/proc/self/task/%d/syscall", worker);
  int fd = open(path, O_RDONLY);
  bool sleeps = fd >= 0 && read(fd, call, sizeof call - 1) > 0 &&
                strtol(call, NULL, 10) == SYS_clock_nanosleep;
  close(fd);
  return sleeps;
}

static void require_own_lane(const struct everprof_module *module, void *data) {
  (void)data;
  if (module->state != EVERPROF_RECORDING)
    abort();
}

static void set_file_lock(int fd, short type) {
  struct flock range = {.l_type = type, .l_start = 1L << 62, .l_len = 1};
  if (fcntl(fd, F_OFD_SETLK, &range))
    abort();
}

static int profile;

/// This runs before the runtime's handler.
static void unlock_in_child(void) { set_file_lock(profile, F_UNLCK); }

int main(int argc, char **argv) {
  (void)argc;
  pthread_atfork(NULL, NULL, unlock_in_child);
  a = (void (*)(void))dlsym(dlopen("./a.so", RTLD_NOW), "a");
  profile = open("p/all.profraw", O_RDWR);
  set_file_lock(profile, F_WRLCK);
  pthread_t thread;
  pthread_create(&thread, NULL, run_errand, argv[1]);
  while (!worker_sleeps())
    sched_yield();

  if (!fork()) {
    a();
    __llvm_profile_reset_counters();
    for (int i = 0; i < 1000; ++i)
      a();
    _exit(everprof_list_modules(require_own_lane, NULL) != 1);
  }
  int status;
  return wait(&status) < 0 || status || pthread_join(thread, NULL);
}
