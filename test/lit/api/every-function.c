// Every function that stock's runtime has for programs links with ours.
//
// RUN: stock=$(clang %plain -### -x c /dev/null 2>&1 | grep -o '/[^"]*libclang_rt.profile[^"]*')
// RUN: llvm-nm $stock | awk '$2 ~ /[TW]/ && $3 ~ /^__llvm_/ { print "-Wl,-u," $3 }' > wanted
// RUN: test $(wc -l < wanted) -gt 35
// RUN: clang %cflags %s @wanted %link -Wl,-Map=map -o main && not grep clang_rt.profile map
//
// Those that cannot work say so.
//
// RUN: ./main 2>&1 > buffer | FileCheck %s && expect-counts main=1 buffer
// CHECK: __llvm_profile_set_num_value_sites has failed: a function's sites are fixed
// CHECK: __llvm_profile_write_buffer_internal has failed: it takes only all

#include <stdint.h>
#include <stdio.h>

char *__llvm_profile_begin_data(void), *__llvm_profile_end_data(void);
uint64_t __llvm_profile_get_size_for_buffer_internal(char *, char *);
int __llvm_profile_write_buffer_internal(char *, char *, char *);
void __llvm_profile_set_num_value_sites(char *, uint32_t, uint16_t);
int __llvm_write_binary_ids(void *);

int main(void) {
  static char buffer[1 << 16];
  char *begin = __llvm_profile_begin_data(), *end = __llvm_profile_end_data();
  __llvm_profile_set_num_value_sites(begin, 0, 1);
  uint64_t size = __llvm_profile_get_size_for_buffer_internal(begin, end);
  return __llvm_profile_write_buffer_internal(buffer, begin, end) ||
         !fwrite(buffer, size, 1, stdout) ||
         !__llvm_profile_write_buffer_internal(buffer, begin, begin) ||
         __llvm_write_binary_ids(NULL) < 16;
}
