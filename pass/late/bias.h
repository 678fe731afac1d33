#ifndef EVERPROF_LATE_BIAS_H
#define EVERPROF_LATE_BIAS_H

#include "options.h"

#include <llvm-c/Types.h>

/// Adds the module's or the thread's bias to every counter address, and hides
/// the accesses from sanitizers.
struct ep_outcome ep_rewrite(LLVMModuleRef module, enum ep_counters counters);

#endif
