// A module that defines __llvm_profile_runtime opens no file until it asks, and
// then has the counts from before as well.
//
// RUN: for link in '%link' '%link-bfd' '%link-gold' '%link-mold'; do \
// RUN:   for flags in "$link %s" "%s $link"; do rm -rf p && \
// RUN:     clang -O2 %cflags $flags -o main && silent ./main && test ! -e p && \
// RUN:     killed ./main initialize && expect-counts work=8 && \
// RUN:     silent ./main write && expect-counts work=16 || exit; done; done
//
// Other modules start by themselves, and initialize_file reads the environment
// again.
//
// RUN: rm -rf p && make-libs a %cflags %link && make-libs b %cflags %link -DLIBRARY %s
// RUN: killed drive-api open a open b call a 3 call b 5 list \
// RUN:   putenv LLVM_PROFILE_FILE=q/x.profraw init call b 1 kill | FileCheck %s
// RUN: expect-counts a=3 b=6 q/x.profraw && expect-counts a=0 b=absent
// CHECK: a.so recording
// CHECK: b.so waiting ''

#include <signal.h>
#include <string.h>

int __llvm_profile_runtime;

#ifndef LIBRARY
void __llvm_profile_initialize_file(void);
int __llvm_profile_write_file(void);

static volatile int sink;
void work(void) { sink = 1; }

int main(int argc, char **argv) {
  work(), work(), work();
  if (argc < 2)
    return 0;
  __llvm_profile_initialize_file();
  work(), work(), work(), work(), work();
  if (strcmp(argv[1], "write") != 0)
    raise(SIGKILL);
  int first = __llvm_profile_write_file();
  return first || __llvm_profile_write_file();
}
#endif
