// From LLVM 19 on, code without the plugin takes the bias for a constant. So it
// stays the same when the file changes, and the counts are brought over.
// REQUIRES: llvm-19-or-later
//
// RUN: start-wine && link=$(everprof flags --link --target x86_64-w64-mingw32)
// RUN: mingw -O2 %plain %relocation %s $link -o main.exe
// RUN: silent wine main.exe && expect-counts work=5 moved && expect-counts work=0
//
// Padding, as an incremental link leaves it, is named.
//
// RUN: printf '.section .lprfd$M,"dw"\n.zero 64\n' > padding.s
// RUN: mingw %plain %relocation %s padding.s $link -o main.exe
// RUN: ends-with 0 1 wine main.exe | grep 'padded its profile records; link it with /incremental:no'

#include <stdint.h>

extern volatile intptr_t __llvm_profile_counter_bias;
void __llvm_profile_set_filename(const char *);

__attribute__((noinline)) void work(void) { __asm__(""); }

int main(void) {
  work(), work();
  intptr_t bias = __llvm_profile_counter_bias;
  __llvm_profile_set_filename("moved");
  work(), work(), work();
  return bias != __llvm_profile_counter_bias;
}
