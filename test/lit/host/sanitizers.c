// The sanitizers do not see the runtime at work, and find nothing wrong with
// what it hands the program.
//
// RUN: for sanitizer in address memory thread; do rm -rf p && \
// RUN:   clang -fsanitize=$sanitizer -I%build/include %cflags %s %link -o main && \
// RUN:   LLVM_PROFILE_FILE=p/all.profraw silent setarch -R ./main > output && \
// RUN:   grep -a p/all.profraw output && expect-counts show=1 || exit; done

#include "everprof.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *__llvm_profile_get_filename(void);
uint64_t __llvm_profile_get_size_for_buffer(void);
int __llvm_profile_write_buffer(char *);

void show(const struct everprof_module *module, void *context) {
  (void)context;
  if (module->state == EVERPROF_RECORDING)
    puts(module->path);
}

static void *work(void *unused) {
  everprof_list_modules(show, NULL);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
  const char *name = __llvm_profile_get_filename();
  puts(name);
  free((char *)name);
  uint64_t size = __llvm_profile_get_size_for_buffer();
  char *buffer = malloc(size);
  int failed = __llvm_profile_write_buffer(buffer) ||
               write(STDOUT_FILENO, buffer, size) < 0;
  free(buffer);
  return failed || !getenv("__LLVM_PROFILE_RT_INIT_ONCE");
}
