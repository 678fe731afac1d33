// Under EVERPROF_SCOPE=module, a plugin resets, renames and dumps only its own
// counts, and its host only its own. Nor does one take the other's buffer.
//
// RUN: make-libs a %cflags %link -DPLUGIN %s
// RUN: clang %cflags %s %link -o main
// RUN: EVERPROF_SCOPE=module silent ./main | grep refused
// RUN: expect-counts work=3 a=0 && expect-counts work=absent a=1 plugin
//
// RUN: rm -r p plugin && EVERPROF_SCOPE=process silent ./main | grep accepted
// RUN: expect-counts work=0 a=0 && expect-counts work=0 a=1 plugin
// RUN: EVERPROF_SCOPE=modules ends-with 0 1 ./main | grep "neither 'process' nor 'module'"

#include <dlfcn.h>
#include <stdio.h>

void __llvm_profile_reset_counters(void);
void __llvm_profile_set_filename(const char *);
int __llvm_profile_dump(void);
unsigned long __llvm_profile_get_size_for_buffer(void);
int __llvm_profile_write_buffer(char *);
int __llvm_profile_check_compatibility(const char *, unsigned long);

enum { BUFFER_SIZE = 1 << 16 };

#ifdef PLUGIN
void a(void);

int run(char *buffer) {
  a(), a();
  if (__llvm_profile_get_size_for_buffer() > BUFFER_SIZE ||
      __llvm_profile_write_buffer(buffer))
    return 1;
  __llvm_profile_reset_counters();
  __llvm_profile_set_filename("plugin");
  a();
  return __llvm_profile_dump();
}
#else
void work(void) {}

int main(void) {
  work(), work();
  static _Alignas(8) char buffer[BUFFER_SIZE];
  int failed =
      ((int (*)(char *))dlsym(dlopen("./a.so", RTLD_NOW), "run"))(buffer);
  puts(__llvm_profile_check_compatibility(buffer, sizeof buffer) ? "refused"
                                                                 : "accepted");
  work();
  return failed;
}
#endif
