#ifndef EVERPROF_LATE_TAIL_CALLS_H
#define EVERPROF_LATE_TAIL_CALLS_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Lets each call become a jump that would without the counters that measuring
/// has added. It calls `tidy` for each function that it has changed, which may
/// then have unreachable blocks, and a recursion that can become a loop.
/// Returns whether there were any.
bool ep_restore_tail_calls(LLVMModuleRef module,
                           void (*tidy)(LLVMValueRef function, void *context),
                           void *context);

#endif
