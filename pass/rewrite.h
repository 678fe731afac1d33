#ifndef EVERPROF_REWRITE_H
#define EVERPROF_REWRITE_H

#include "pass.h"

/// Adds the module's bias, or with `per_thread` the thread's, to every counter
/// address.
struct ep_outcome ep_rewrite(LLVMModuleRef module, bool per_thread);

#endif
