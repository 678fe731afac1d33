#ifndef EVERPROF_REGISTER_H
#define EVERPROF_REGISTER_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Defines the biases and the constructor. Returns false if they were there.
bool ep_register(LLVMModuleRef module);

#endif
