// A child that the C library starts, with its own copy of the environment, adds
// to its parent's file.
//
// RUN: start-wine && flags() { everprof flags --target x86_64-w64-mingw32 "$@"; }
// RUN: for start in AUTOMATIC MANUAL; do \
// RUN:   mingw -D$start $(flags --compile) %s $(flags --link) -o main.exe && \
// RUN:   LLVM_PROFILE_FILE=p/all.profraw silent wine main.exe && expect-counts main=2 || exit; done

#ifdef _WIN32
#include <process.h>
#include <stdlib.h>

#ifdef MANUAL
int __llvm_profile_runtime;
#endif
void __llvm_profile_initialize_file(void);

int main(int argc, char **argv) {
  __llvm_profile_initialize_file();
  if (!getenv("__LLVM_PROFILE_RT_INIT_ONCE"))
    return 1;
  return argc == 1 && _spawnle(_P_WAIT, *argv, "main", "child", NULL, _environ);
}
#endif
