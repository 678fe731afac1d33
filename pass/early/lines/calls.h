// Which calls matter to a line's count.

#ifndef EVERPROF_CALLS_H
#define EVERPROF_CALLS_H

#include "ir/cycles.h"
#include "ir/intrinsics.h"

/// Whether an instruction cannot fault, and does nothing that could be seen
/// from outside its function.
bool ep_is_quiet(LLVMValueRef instruction);

/// Whether what follows may run less often than this instruction, or more. It
/// may block, exit, throw, jump or fork.
bool ep_is_barrier(LLVMValueRef instruction);

/// Finds the functions that can come back to themselves by tail calls alone.
struct ep_cycles ep_find_tail_cycles(LLVMModuleRef module);

/// Whether a program may rely on this call becoming a jump if it is the last
/// thing that its caller does, because it could repeat without end.
bool ep_may_need_to_jump(LLVMValueRef call,
                         const struct ep_cycles *tail_cycles);

#endif
