// Takes the counting out of naked functions:
//
//   define void @f() naked {
//     %count = load i64, ptr @__profc_f
//     %next = add i64 %count, 1
//     store i64 %next, ptr @__profc_f
//     call void asm sideeffect "..."
//
// becomes
//
//   define void @f() naked {
//     call void asm sideeffect "..."
//
// Their assembly relies on every register and on the stack as the caller left
// them, and the code generator saves nothing for them. Even stock's update can
// overwrite an argument.

#include "naked.h"

#include "ir/counters.h"
#include "ir/edit.h"

#include <llvm-c/Core.h>

static void erase_with_users(LLVMValueRef instruction) {
  for (LLVMUseRef use; (use = LLVMGetFirstUse(instruction));)
    // An update can be conditional, and then its branch has to stay.
    if (LLVMIsATerminatorInst(LLVMGetUser(use)))
      LLVMReplaceAllUsesWith(instruction,
                             LLVMConstNull(LLVMTypeOf(instruction)));
    else
      erase_with_users(LLVMGetUser(use));
  LLVMInstructionEraseFromParent(instruction);
}

static void ignore(LLVMValueRef access, void *context) {
  (void)access;
  (void)context;
}

static LLVMValueRef find_counting(LLVMValueRef function) {
  EP_FOR_EACH_INSTRUCTION (it, function)
    if (ep_visit_accesses(it, ignore, NULL))
      return it;
  return NULL;
}

bool ep_uncount_naked_functions(LLVMModuleRef module) {
  bool changed = false;
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    if (ep_has_attribute(function, "naked"))
      for (LLVMValueRef it; (it = find_counting(function)); changed = true)
        erase_with_users(it);
  return changed;
}
