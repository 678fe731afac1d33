#ifndef EVERPROF_LATE_BIAS_H
#define EVERPROF_LATE_BIAS_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Adds the module's biases to the addresses of counters or bitmaps, and hides
/// all accesses to either from sanitizers. Returns whether there are any.
bool ep_add_biases(LLVMModuleRef module, bool to_counters, bool to_bitmaps);

#endif
