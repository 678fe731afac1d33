#include "calls.h"

#include "ir/edit.h"

#include <llvm-c/Core.h>

/// The variable that an address is known to lie in, or null.
static LLVMValueRef variable_at(LLVMValueRef address) {
  for (; LLVMIsAGetElementPtrInst(address);
       address = LLVMGetOperand(address, 0))
    for (int i = 1; i < LLVMGetNumOperands(address); ++i)
      if (!LLVMIsAConstantInt(LLVMGetOperand(address, (unsigned)i)))
        return NULL;
  if (LLVMIsAGlobalVariable(address))
    return LLVMGetLinkage(address) == LLVMExternalWeakLinkage ? NULL : address;
  return LLVMIsAAllocaInst(address);
}

bool ep_is_quiet(LLVMValueRef it) {
  switch (LLVMGetInstructionOpcode(it)) {
  case LLVMLoad:
    return !LLVMGetVolatile(it) && variable_at(LLVMGetOperand(it, 0));
  case LLVMStore:
    return !LLVMGetVolatile(it) &&
           LLVMIsAAllocaInst(variable_at(LLVMGetOperand(it, 1)));
  case LLVMCall:
    return ep_is_annotation(it);
  case LLVMAlloca:
    return LLVMIsAConstantInt(LLVMGetOperand(it, 0));
  case LLVMBr:
  case LLVMPHI:
  case LLVMRet:

  case LLVMSwitch:
    return true;
  default:
    return ep_only_computes(it);
  }
}

/// Only what every object that calls the function knows of it can be used, or
/// their copies of the caller would have different counters.
static bool surely_returns(LLVMValueRef callee) {
  enum { MAX_INSTRUCTIONS = 50 };
  LLVMLinkage linkage =
      LLVMIsAFunction(callee) ? LLVMGetLinkage(callee) : LLVMExternalLinkage;
  if (linkage != LLVMInternalLinkage && linkage != LLVMLinkOnceODRLinkage)
    return false;
  // With optimisation, clang may call a base's destructor in place of another.
  if (LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(callee))) ==
      LLVMVoidTypeKind)
    return false;
  LLVMValueRef it = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(callee));
  for (unsigned count = 0; count < MAX_INSTRUCTIONS && ep_is_quiet(it) &&
                           !LLVMIsATerminatorInst(it);
       it = LLVMGetNextInstruction(it))
    count += !ep_is_annotation(it);
  return LLVMIsAReturnInst(it);
}

/// Clang turns memcpy, memmove and memset into intrinsics, and uses those for
/// structures too. Only one of a fixed size between variables cannot crash.
static bool may_crash_in_library(LLVMValueRef call) {
  return LLVMIsAMemIntrinsic(call) &&
         !(LLVMIsAConstantInt(LLVMGetOperand(call, 2)) &&
           variable_at(LLVMGetOperand(call, 0)) &&
           (LLVMIsAMemSetInst(call) || variable_at(LLVMGetOperand(call, 1))));
}

bool ep_is_barrier(LLVMValueRef instruction) {
  static const char *const intrinsics[] = {
      "llvm.coro.await", "llvm.coro.destroy",   "llvm.coro.resume",
      "llvm.debugtrap",  "llvm.eh.sjlj.setjmp", "llvm.trap"};
  // Before optimisation, only musttail is marked. Nothing may follow that.
  if (LLVMIsACallInst(instruction) && LLVMIsTailCall(instruction))
    return false;
  if (!LLVMIsAIntrinsicInst(instruction))
    return (LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction) ||
            LLVMIsACallBrInst(instruction)) &&
           !surely_returns(LLVMGetCalledValue(instruction));
  for (size_t i = 0; i < sizeof intrinsics / sizeof *intrinsics; ++i)
    if (ep_calls_intrinsic(instruction, intrinsics[i]))
      return true;
  return may_crash_in_library(instruction);
}

const char *ep_callee_name(LLVMValueRef instruction) {
  LLVMValueRef callee =
      LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction)
          ? LLVMIsAGlobalValue(LLVMGetCalledValue(instruction))
          : NULL;
  return callee ? LLVMGetValueName2(callee, &(size_t){0}) : "";
}
