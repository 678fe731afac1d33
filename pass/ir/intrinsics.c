#include "intrinsics.h"

#include "edit.h"

#include <llvm-c/Core.h>

bool ep_is_increment(LLVMValueRef instruction) {
  return ep_calls_intrinsic(instruction, "llvm.instrprof.increment");
}

uint64_t ep_constant_operand(LLVMValueRef increment, unsigned operand) {
  return LLVMConstIntGetZExtValue(LLVMGetOperand(increment, operand));
}

bool ep_is_annotation(LLVMValueRef instruction) {
  static const char *const intrinsics[] = {
      "llvm.assume",     "llvm.dbg.",       "llvm.expect",   "llvm.fake.use",
      "llvm.instrprof.", "llvm.invariant.", "llvm.lifetime."};
  for (size_t i = 0; i < sizeof intrinsics / sizeof *intrinsics; ++i)
    if (ep_calls_intrinsic(instruction, intrinsics[i]))
      return true;
  return false;
}
