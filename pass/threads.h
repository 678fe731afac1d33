// Per-thread counters: each thread has a bias, and so a lane, of its own.

#ifndef EVERPROF_PASS_THREADS_H
#define EVERPROF_PASS_THREADS_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Whether a function stays on one thread, and may ask which.
bool ep_can_use_thread_bias(LLVMValueRef function);

/// Builds the look-up of the thread's bias ahead of `place`, in the entry
/// block.
LLVMValueRef ep_build_thread_bias(LLVMBuilderRef builder, LLVMValueRef place);

/// Has an atomic update at a counter plus `bias` be a plain one, except in a
/// thread that shares its lane.
void ep_relax_update(LLVMBuilderRef builder, LLVMValueRef update,
                     LLVMValueRef bias);

#endif
