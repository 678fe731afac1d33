#ifndef EVERPROF_REGISTER_H
#define EVERPROF_REGISTER_H

#include "options.h"

#include <llvm-c/Types.h>

/// Whether ep_register has been here.
bool ep_is_registered(LLVMModuleRef module);

/// Defines the biases and the constructor. Returns false if they were there.
/// For counters with no bias, the link fails unless it gives them whole pages.
bool ep_register(LLVMModuleRef module, enum ep_counters counters);

#endif
