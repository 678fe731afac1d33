// What the passes must know of the machine that a module is for.

#ifndef EVERPROF_TARGET_H
#define EVERPROF_TARGET_H

#include <llvm-c/Types.h>
#include <stdbool.h>

enum ep_target {
  EP_UNSUPPORTED, ///< It has no runtime.
  EP_GPU, ///< Device code has its own runtime, or none, and is left alone.
  EP_LINUX_X86,
  EP_LINUX_ARM,
  EP_LINUX_OTHER,
  EP_WINDOWS, ///< On x86-64, with either ABI.
};

enum ep_target ep_target_of(LLVMModuleRef module);

static inline bool ep_is_x86(LLVMModuleRef module) {
  return ep_target_of(module) == EP_LINUX_X86 ||
         ep_target_of(module) == EP_WINDOWS;
}

#endif
