// A thread does not wait for a file that is locked. It shares the module's lane,
// and gets its own later.
//
// RUN: make-libs a -DEARN_LANE %cflags %link
// RUN: clang -D_GNU_SOURCE %s -o main
// RUN: export LLVM_PROFILE_FILE=p/all.profraw
// RUN: silent ./main && expect-counts a=5 && test $(lanes p/*) = 1
// RUN: silent ./main unlock && expect-counts a=10 && test $(lanes p/*) = 2

#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>

static void set_file_lock(int fd, short type) {
  struct flock range = {.l_type = type, .l_start = 1L << 62, .l_len = 1};
  if (fcntl(fd, F_OFD_SETLK, &range))
    abort();
}

static long count_sleeps(void) {
  struct rusage usage;
  return getrusage(RUSAGE_THREAD, &usage) ? 0 : usage.ru_nvcsw;
}

int main(int argc, char **argv) {
  (void)argv;
  void (*a)(void) = (void (*)(void))dlsym(dlopen("./a.so", RTLD_NOW), "a");
  int profile = open("p/all.profraw", O_RDWR);
  set_file_lock(profile, F_WRLCK);
  long before = count_sleeps();
  for (int i = 0; i < 5; ++i)
    a();
  // A wait for the lock is hundreds of short sleeps.
  if (count_sleeps() - before > 50)
    return 1;
  set_file_lock(profile, F_UNLCK);
  for (int i = 0; argc > 1 && i < 5; ++i)
    a();
}
