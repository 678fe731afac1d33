// Tests a hit counter before storing to it:
//
//   store i8 0, ptr @__profc_f
//
// becomes
//
//   %old = load i8, ptr @__profc_f
//   %is_new = icmp ne i8 %old, 0
//   br i1 %is_new, label %rare, label %usual     ; out of line, and taken once
//   rare:
//     store volatile i8 0, ptr @__profc_f
//
// A cache line that is only read is shared by all cores, where one that is
// written moves between them. This runs after the optimiser, to which the tests
// would be obstacles.

#include "hit_stores.h"

#include "ir/counters.h"
#include "ir/edit.h"

#include <llvm-c/Core.h>

static LLVMValueRef address_of(LLVMValueRef store) {
  return LLVMGetOperand(store, 1);
}

/// The optimiser may have joined neighbouring bytes into a wider integer.
static bool is_hit(LLVMValueRef access) {
  return LLVMIsAStoreInst(access) &&
         LLVMIsAConstantInt(LLVMGetOperand(access, 0)) &&
         LLVMIsNull(LLVMGetOperand(access, 0));
}

/// What throws, or ends the program, is too slow or too rare to need a test.
static bool is_cold(LLVMBasicBlockRef block) {
  return LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(block)) ||
         LLVMIsALandingPadInst(ep_first_after_phis(block));
}

static void note_store(LLVMValueRef access, void *context) {
  ep_values *stores = context;
  if (is_hit(access) && !is_cold(LLVMGetInstructionParent(access)))
    EP_APPEND(*stores, access);
}

/// Whether a program can end, or be seen to have come this far, in the middle
/// of the instruction.
static bool may_be_last(LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMCall:
    return !LLVMIsADbgInfoIntrinsic(instruction) &&
           !ep_calls_intrinsic(instruction, "llvm.lifetime.");
  case LLVMLoad:
  case LLVMStore:
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
  case LLVMSDiv:
  case LLVMUDiv:
  case LLVMSRem:
  case LLVMURem:
    return true;
  default:
    return false;
  }
}

/// Whether `store` can share the test of the one before it.
static bool can_join(LLVMValueRef earlier, LLVMValueRef store) {
  if (LLVMGetInstructionParent(earlier) != LLVMGetInstructionParent(store) ||
      LLVMGetOperand(earlier, 0) != LLVMGetOperand(store, 0) ||
      !LLVMIsAConstant(address_of(store)))
    return false;
  for (LLVMValueRef it = earlier; (it = LLVMGetNextInstruction(it)) != store;)
    if (may_be_last(it))
      return false;
  return true;
}

static void guard(LLVMBuilderRef builder, const LLVMValueRef *stores,
                  size_t count) {
  LLVMValueRef zero = LLVMGetOperand(*stores, 0), any = NULL;
  LLVMPositionBuilderBefore(builder, *stores);
  for (size_t i = 0; i < count; ++i) {
    LLVMValueRef old =
        LLVMBuildLoad2(builder, LLVMTypeOf(zero), address_of(stores[i]), "old");
    LLVMSetAlignment(old, 1);
    any = any ? LLVMBuildOr(builder, any, old, "") : old;
  }
  struct ep_choice choice = ep_insert_choice(
      builder, LLVMBuildIsNotNull(builder, any, "is_new"), *stores);
  LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(choice.rare));
  for (size_t i = 0; i < count; ++i) {
    LLVMValueRef store = LLVMBuildStore(builder, zero, address_of(stores[i]));
    LLVMSetAlignment(store, 1);
    // Or else a link-time optimiser could do without the test.
    LLVMSetVolatile(store, true);
    LLVMInstructionEraseFromParent(stores[i]);
  }
}

void ep_guard_hit_stores(LLVMModuleRef module) {
  LLVMBuilderRef builder =
      LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    ep_values stores = {0};
    EP_FOR_EACH_INSTRUCTION (it, function)
      ep_visit_accesses(it, note_store, &stores);
    ep_put_in_order(&stores, function);
    if (stores.count) // They must stay in the entry block.
      ep_first_after_allocas(builder, function);
    for (size_t first = 0, end; first < stores.count; first = end) {
      for (end = first + 1; end < stores.count; ++end)
        if (!can_join(stores.items[end - 1], stores.items[end]))
          break;
      guard(builder, stores.items + first, end - first);
    }
    free((void *)stores.items);
  }
  LLVMDisposeBuilder(builder);
}
