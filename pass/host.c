// Refuses to run inside another version of LLVM, where the plugin would crash
// or miscompile. This must come before the plugin's C++ constructors.

#include <dlfcn.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <stdlib.h>

/// LLVM has told its version since 16; 0 stands for anything older.
static unsigned host_major(void) {
  void (*get_version)(unsigned *, unsigned *, unsigned *);
  *(void **)&get_version = dlsym(RTLD_DEFAULT, "LLVMGetVersion");
  unsigned major = 0, minor, patch;
  if (get_version)
    get_version(&major, &minor, &patch);
  return major;
}

__attribute__((constructor(101))) static void check_host(void) {
  unsigned major = host_major();
  if (major == (LLVM_VERSION_MAJOR >= 16 ? LLVM_VERSION_MAJOR : 0))
    return;
  fprintf(stderr,
          "everprof: this plugin is for LLVM %d, but the compiler is LLVM "
          "%u%s; use clang-%d, or the plugin built for this compiler "
          "(everprof flags --llvm N)\n",
          LLVM_VERSION_MAJOR, major ? major : 15, major ? "" : " or older",
          LLVM_VERSION_MAJOR);
  _Exit(EXIT_FAILURE);
}
