// Thread counters: each busy thread counts in a lane of its own.

#ifndef EVERPROF_LATE_THREADS_H
#define EVERPROF_LATE_THREADS_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Has every atomic update of a counter go to its thread's lane. Unless they
/// `stay_atomic`, which they must on any machine but x86-64, the updates are
/// plain in a lane that is not shared. Returns whether there were any.
bool ep_use_thread_lanes(LLVMModuleRef module, bool stay_atomic);

/// Whether that has been done.
bool ep_uses_thread_lanes(LLVMModuleRef module);

#endif
