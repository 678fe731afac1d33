// Per-thread counters: each thread has a bias, and so a lane, of its own.

#ifndef EVERPROF_PASS_THREADS_H
#define EVERPROF_PASS_THREADS_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>

/// Whether a function stays on one thread, and may call the runtime.
bool ep_can_use_thread_bias(LLVMValueRef function);

/// Builds the look-up of the thread's bias ahead of `place`, in the entry
/// block.
LLVMValueRef ep_build_thread_bias(LLVMBuilderRef builder, LLVMValueRef place);

/// Whether `update` can be done along with an earlier one in its block.
bool ep_can_join_updates(LLVMValueRef earlier, LLVMValueRef update);

/// Has atomic updates be plain ones, except in a thread that shares its lane.
/// An address that is a constant must still lack `bias`; any other must have
/// it.
void ep_relax_updates(LLVMBuilderRef builder, const LLVMValueRef *updates,
                      size_t count, LLVMValueRef bias);

#endif
