#ifndef EVERPROF_REWRITE_H
#define EVERPROF_REWRITE_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Adds the bias to every counter address. Returns whether there were any.
bool ep_rewrite(LLVMModuleRef module);

#endif
