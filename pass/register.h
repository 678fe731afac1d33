#ifndef EVERPROF_REGISTER_H
#define EVERPROF_REGISTER_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Defines the biases and the constructor. Returns false if they were there.
/// With `needs_pages`, the link fails unless it gives counters whole pages.
bool ep_register(LLVMModuleRef module, bool needs_pages);

#endif
