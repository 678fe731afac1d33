#include "target.h"

#include "edit.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <string.h>

enum ep_target ep_target_of(LLVMModuleRef module) {
  const char *triple = LLVMGetTarget(module);
  if (ep_starts_with(triple, "nvptx") || ep_starts_with(triple, "amdg") ||
      ep_starts_with(triple, "r600") || ep_starts_with(triple, "spir"))
    return EP_GPU;
  if (!*triple)
    return EP_LINUX_OTHER;
  if (strstr(triple, "x32") ||
      LLVMPointerSize(LLVMGetModuleDataLayout(module)) != 8)
    return EP_UNSUPPORTED;

  bool x86 = ep_starts_with(triple, "x86_64");
  if (strstr(triple, "linux"))
    return x86                                 ? EP_LINUX_X86
           : ep_starts_with(triple, "aarch64") ? EP_LINUX_ARM
                                               : EP_LINUX_OTHER;
  bool windows = strstr(triple, "windows-gnu") ||
                 strstr(triple, "windows-msvc") || strstr(triple, "mingw");
  return x86 && windows ? EP_WINDOWS : EP_UNSUPPORTED;
}
