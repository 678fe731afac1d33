// Per-thread counters: each thread has a bias, and so a lane, of its own.

#ifndef EVERPROF_PASS_THREADS_H
#define EVERPROF_PASS_THREADS_H

#include "ir/numbering.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Whether a function stays on one thread, and may call the runtime.
bool ep_can_use_thread_bias(LLVMValueRef function);

/// Has atomic updates add the thread's bias, and be plain ones except in a
/// thread that shares its lane. They are all of one function, in its order.
void ep_use_thread_bias(LLVMBuilderRef builder, ep_values updates);

#endif
