#ifndef EVERPROF_REWRITE_H
#define EVERPROF_REWRITE_H

#include "pass.h"

/// Adds the module's or the thread's bias to every counter address, and hides
/// the accesses from sanitizers.
struct ep_outcome ep_rewrite(LLVMModuleRef module, enum ep_counters counters);

#endif
