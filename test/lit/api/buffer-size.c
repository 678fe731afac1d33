// A buffer has the size that its own module was told, even if another module
// has been loaded since, and has asked too.
//
// RUN: make-libs a %cflags %link -DLIBRARY %s
// RUN: clang %cflags %s %link -o main && silent ./main > buffer
// RUN: expect-counts main=1 a=absent buffer

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

uint64_t __llvm_profile_get_size_for_buffer(void);
int __llvm_profile_write_buffer(char *);

#ifdef LIBRARY
uint64_t ask(void) { return __llvm_profile_get_size_for_buffer(); }
#else
int main(void) {
  static char buffer[1 << 16];
  memset(buffer, '?', sizeof buffer - 1);
  uint64_t size = __llvm_profile_get_size_for_buffer();
  uint64_t (*ask)(void) =
      (uint64_t (*)(void))dlsym(dlopen("./a.so", RTLD_NOW), "ask");
  return ask() <= size || __llvm_profile_write_buffer(buffer) ||
         strspn(buffer + size, "?") != sizeof buffer - 1 - size ||
         fwrite(buffer, 1, size, stdout) != size;
}
#endif
