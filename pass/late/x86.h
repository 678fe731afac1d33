// The inline assembly with which x86-64 code counts.

#ifndef EVERPROF_LATE_X86_H
#define EVERPROF_LATE_X86_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Returns the thread's half bias. With a `counter`, it also adds 1 to that.
LLVMValueRef ep_x86_find_lane(LLVMBuilderRef builder, LLVMValueRef counter);

/// Adds `step` to a counter in the lane, atomically if that is shared.
void ep_x86_add(LLVMBuilderRef builder, LLVMValueRef counter, LLVMValueRef step,
                LLVMValueRef half_bias, bool may_be_shared);

/// Sets the hit counter at `byte` to 0, unless it is 0 already.
void ep_x86_hit(LLVMBuilderRef builder, LLVMValueRef byte);

#endif
