// The smaller functions of stock's runtime behave the same in both runtimes.
//
// RUN: clang %plain %s -o stock
// RUN: clang %cflags-derived %s %link-gold -o ours
// RUN: for runtime in stock ours; do rm -rf made && (umask 0 && \
// RUN:   env -u LLVM_PROFILE_FILE ./$runtime && stat -c %%a made/deep) > $runtime.out && \
// RUN:   expect-counts main=1 handler=1 made/x.profraw || exit; done
// RUN: diff stock.out ours.out
// RUN: FileCheck %s < ours.out
//
// CHECK: default.profraw ''
// CHECK: made/x.profraw 'made/'
// CHECK: 755 710
// CHECK: errno kept, mask kept
// CHECK: 710

#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

const char *__llvm_profile_get_filename(void);
const char *__llvm_profile_get_path_prefix(void);
void __llvm_profile_set_filename(const char *);
void __llvm_profile_set_dir_mode(unsigned);
unsigned __llvm_profile_get_dir_mode(void);
void __llvm_profile_recursive_mkdir(char *);
int __llvm_profile_dump(void);
uint64_t __llvm_profile_get_magic(void), __llvm_profile_get_version(void);
const char *__llvm_profile_begin_data(void), *__llvm_profile_end_data(void);
const char *__llvm_profile_begin_names(void), *__llvm_profile_end_names(void);
char *__llvm_profile_begin_counters(void), *__llvm_profile_end_counters(void);
uint64_t __llvm_profile_get_num_data(const char *, const char *);
uint64_t __llvm_profile_get_num_counters(const char *, const char *);
uint8_t __llvm_profile_get_num_padding_bytes(uint64_t);

static void print_name(void) {
  const char *name = __llvm_profile_get_filename();
  printf("%s '%s'\n", name, __llvm_profile_get_path_prefix());
  free((void *)name);
}

// NOLINTNEXTLINE(bugprone-signal-handler): programs do this.
static void handler(int number) { _Exit(__llvm_profile_dump()); }

int main(void) {
  print_name();
  unsigned mode = __llvm_profile_get_dir_mode();
  __llvm_profile_set_dir_mode(0710);
  __llvm_profile_recursive_mkdir((char[]){"made/deep/file"});

  sigset_t mask;
  errno = 0;
  __llvm_profile_set_filename("made/x.profraw");
  int error = errno;
  sigprocmask(SIG_BLOCK, NULL, &mask);
  print_name();
  printf("%o %o\n", mode, __llvm_profile_get_dir_mode());
  printf("errno %s, mask %s\n", error ? "changed" : "kept",
         sigismember(&mask, SIGTERM) ? "changed" : "kept");

  printf("%lx %lx %lu %lu %ld %u\n", __llvm_profile_get_magic(),
         __llvm_profile_get_version(),
         __llvm_profile_get_num_data(__llvm_profile_begin_data(),
                                     __llvm_profile_end_data()),
         __llvm_profile_get_num_counters(__llvm_profile_begin_counters(),
                                         __llvm_profile_end_counters()),
         __llvm_profile_end_names() - __llvm_profile_begin_names(),
         __llvm_profile_get_num_padding_bytes(13));
  fflush(stdout);
  signal(SIGTERM, handler);
  raise(SIGTERM);
}
