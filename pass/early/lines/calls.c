#include "calls.h"

#include "cleanups.h"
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
  case LLVMSDiv:
  case LLVMSRem:
  case LLVMUDiv:
  case LLVMURem:
    return LLVMIsAConstantInt(LLVMGetOperand(it, 1)) &&
           LLVMConstIntGetSExtValue(LLVMGetOperand(it, 1)) > 0;
  case LLVMAlloca:
    return LLVMIsAConstantInt(LLVMGetOperand(it, 0));
  case LLVMBr:
  case LLVMExtractValue:
  case LLVMGetElementPtr:
  case LLVMPHI:
  case LLVMRet:
  case LLVMSelect:
  case LLVMSwitch:
    return true;
  default:
    return LLVMIsABinaryOperator(it) || LLVMIsACastInst(it) ||
           LLVMIsACmpInst(it);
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

bool ep_is_barrier(LLVMValueRef instruction) {
  static const char *const intrinsics[] = {
      "llvm.coro.await", "llvm.coro.destroy",   "llvm.coro.resume",
      "llvm.debugtrap",  "llvm.eh.sjlj.setjmp", "llvm.trap"};
  if (!LLVMIsAIntrinsicInst(instruction))
    return (LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction) ||
            LLVMIsACallBrInst(instruction)) &&
           !surely_returns(LLVMGetCalledValue(instruction));
  for (size_t i = 0; i < sizeof intrinsics / sizeof *intrinsics; ++i)
    if (ep_calls_intrinsic(instruction, intrinsics[i]))
      return true;
  return false;
}

/// It errs towards yes: cleanups need not lead out of the function.
static bool could_be_tail_call(LLVMValueRef call) {
  // Every loop has a counter or a branch, but for one that nothing leads to.
  enum { MAX_JUMPS = 64 };
  LLVMValueRef it = LLVMGetNextInstruction(call);
  for (unsigned jumps = 0; jumps < MAX_JUMPS;) {
    if (LLVMIsAReturnInst(it) || ep_is_cleanup_switch(it))
      return true;
    if (ep_is_barrier(it) || ep_is_increment(it))
      return false;
    if (!LLVMIsATerminatorInst(it)) {
      it = LLVMGetNextInstruction(it);
    } else if (LLVMGetNumSuccessors(it) == 1) {
      it = LLVMGetFirstInstruction(LLVMGetSuccessor(it, 0));
      ++jumps;
    } else {
      return false;
    }
  }
  return true;
}

static void list_tail_callees(LLVMValueRef function, ep_values *callees) {
  EP_FOR_EACH_INSTRUCTION (it, function) {
    LLVMValueRef callee =
        LLVMIsACallInst(it) ? LLVMIsAFunction(LLVMGetCalledValue(it)) : NULL;
    if (callee && !LLVMIsDeclaration(callee) && could_be_tail_call(it))
      EP_APPEND(*callees, callee);
  }
}

struct ep_cycles ep_find_tail_cycles(LLVMModuleRef module) {
  ep_values functions = {0};
  for (LLVMValueRef it = LLVMGetFirstFunction(module); it;
       it = LLVMGetNextFunction(it))
    EP_APPEND(functions, it);
  return ep_find_cycles_among(functions, list_tail_callees);
}

bool ep_may_need_to_jump(LLVMValueRef call,
                         const struct ep_cycles *tail_cycles) {
  if (!LLVMIsACallInst(call))
    return false;
  // Before optimisation, only musttail is marked.
  if (LLVMIsTailCall(call))
    return true;
  LLVMValueRef caller = ep_function_of(call);
  LLVMValueRef callee = LLVMGetCalledValue(call);
  if (LLVMIsAFunction(callee))
    return ep_share_a_cycle(tail_cycles, caller, callee);
  // The handlers of a threaded interpreter all have one type.
  return !LLVMIsAInlineAsm(callee) && LLVMCountParams(caller) &&
         LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(caller);
}
