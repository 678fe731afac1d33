// What the plugin does in a build that is optimised with a profile. If the file
// cannot be read, these do nothing, and clang has its own complaint.

#ifndef EVERPROF_PGO_USE_H
#define EVERPROF_PGO_USE_H

#include <llvm-c/Types.h>

/// Before LLVM looks for the module's functions in the profile.
void ep_prepare_for_profile(LLVMModuleRef module, const char *path);

/// Right after it has done so.
void ep_finish_with_profile(LLVMModuleRef module, const char *path);

#endif
