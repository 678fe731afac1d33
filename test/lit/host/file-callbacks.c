// The program's FILE leads to its own code, which waits for a thread that uses
// the runtime. So no lock of ours may be held meanwhile.
//
// RUN: make-libs a -DEARN_LANE %cflags %link
// RUN: clang -D_GNU_SOURCE -I%build/include %s %link -o main
// RUN: silent ./main > stream && expect-counts a=1 stream

#include "everprof.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int __llvm_profile_set_file_object(FILE *, int);
int __llvm_profile_write_file(void);

static void *use_runtime(void *unused) {
  if (everprof_list_modules(NULL, NULL) != 1)
    abort();
  return unused;
}

static ssize_t pass_on(void *cookie, const char *bytes, size_t size) {
  (void)cookie;
  pthread_t thread;
  if (pthread_create(&thread, NULL, use_runtime, NULL) ||
      pthread_join(thread, NULL) || !__llvm_profile_write_file())
    abort();
  return write(STDOUT_FILENO, bytes, size);
}

int main(void) {
  ((void (*)(void))dlsym(dlopen("./a.so", RTLD_NOW), "a"))();
  __llvm_profile_set_file_object(
      fopencookie(NULL, "w", (cookie_io_functions_t){.write = pass_on}), 0);
  _exit(__llvm_profile_write_file());
}
