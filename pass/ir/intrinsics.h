// Recognises the intrinsics that count, and those that do nothing.

#ifndef EVERPROF_IR_INTRINSICS_H
#define EVERPROF_IR_INTRINSICS_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdint.h>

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

#endif
