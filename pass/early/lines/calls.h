// Which instructions end a stretch, and which can be told not to matter.

#ifndef EVERPROF_CALLS_H
#define EVERPROF_CALLS_H

#include "ir/intrinsics.h"

/// Whether an instruction cannot fault, and does nothing that could be seen
/// from outside its function.
bool ep_is_quiet(LLVMValueRef instruction);

/// Whether what follows may run less often than this instruction, or more. It
/// may block, crash, exit, throw, jump or fork.
bool ep_is_barrier(LLVMValueRef instruction);

/// Empty unless the instruction calls a function by its name.
const char *ep_callee_name(LLVMValueRef instruction);

#endif
