// Under EVERPROF_SCOPE=module, a plugin resets, renames and dumps only its own
// counts, and its host only its own.
//
// RUN: make-libs a %cflags %link -DPLUGIN %s
// RUN: clang %cflags %s %link -o main
// RUN: EVERPROF_SCOPE=module silent ./main
// RUN: expect-counts work=3 a=0 && expect-counts work=absent a=1 plugin
//
// RUN: rm -r p plugin && EVERPROF_SCOPE=process silent ./main
// RUN: expect-counts work=0 a=0 && expect-counts work=0 a=1 plugin
// RUN: EVERPROF_SCOPE=modules ends-with 0 1 ./main | grep "neither 'process' nor 'module'"

#include <dlfcn.h>

void __llvm_profile_reset_counters(void);
void __llvm_profile_set_filename(const char *);
int __llvm_profile_dump(void);

#ifdef PLUGIN
void a(void);

int run(void) {
  a(), a();
  __llvm_profile_reset_counters();
  __llvm_profile_set_filename("plugin");
  a();
  return __llvm_profile_dump();
}
#else
void work(void) {}

int main(void) {
  work(), work();
  int failed = ((int (*)(void))dlsym(dlopen("./a.so", RTLD_NOW), "run"))();
  work();
  return failed;
}
#endif
