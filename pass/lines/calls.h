// Which calls matter to a line's count.

#ifndef EVERPROF_CALLS_H
#define EVERPROF_CALLS_H

#include "cycles.h"

/// Those of an increment. All llvm.instrprof intrinsics have the first two.
enum {
  EP_NAME_OPERAND,
  EP_HASH_OPERAND,
  EP_TOTAL_OPERAND,
  EP_INDEX_OPERAND,
  EP_STEP_OPERAND,
};

/// Whether this is one of clang's increments, by 1 or by a step.
bool ep_is_increment(LLVMValueRef instruction);

uint64_t ep_constant_operand(LLVMValueRef increment, unsigned operand);

/// Whether it comes and goes with options such as -O and -g, and does nothing.
bool ep_is_annotation(LLVMValueRef instruction);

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
