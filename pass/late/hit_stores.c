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
// would be obstacles. x86-64 has a shorter form; see x86.c.

#include "hit_stores.h"

#include "ir/counters.h"
#include "ir/edit.h"
#include "x86.h"

#include <llvm-c/Core.h>

static LLVMValueRef address_of(LLVMValueRef store) {
  return LLVMGetOperand(store, 1);
}

/// The optimiser may have joined neighbouring bytes into a wider integer. What
/// throws, or ends the program, is too slow or too rare to need a test.
static bool needs_test(LLVMValueRef access) {
  return LLVMIsAStoreInst(access) &&
         LLVMIsAConstantInt(LLVMGetOperand(access, 0)) &&
         LLVMIsNull(LLVMGetOperand(access, 0)) &&
         !ep_is_cold(LLVMGetInstructionParent(access));
}

/// Whether `store` can share the test of the one before it.
static bool can_join(LLVMValueRef earlier, LLVMValueRef store) {
  return LLVMGetOperand(earlier, 0) == LLVMGetOperand(store, 0) &&
         LLVMIsAConstant(address_of(store)) &&
         ep_follows_surely(earlier, store);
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
  ep_insert_rare_if(builder, LLVMBuildIsNotNull(builder, any, "is_new"),
                    *stores);
  for (size_t i = 0; i < count; ++i) {
    LLVMValueRef store = LLVMBuildStore(builder, zero, address_of(stores[i]));
    LLVMSetAlignment(store, 1);
    // Or else a link-time optimiser could do without the test.
    LLVMSetVolatile(store, true);
    LLVMInstructionEraseFromParent(stores[i]);
  }
}

static void guard_in_ir(LLVMBuilderRef builder, ep_values stores) {
  // They must stay in the entry block.
  ep_first_after_allocas(builder, ep_function_of(*stores.items));
  for (size_t first = 0, end; first < stores.count; first = end) {
    for (end = first + 1; end < stores.count; ++end)
      if (!can_join(stores.items[end - 1], stores.items[end]))
        break;
    guard(builder, stores.items + first, end - first);
  }
}

static void guard_in_assembly(LLVMBuilderRef builder, LLVMValueRef store) {
  LLVMTypeRef byte =
      LLVMInt8TypeInContext(LLVMGetTypeContext(LLVMTypeOf(store)));
  LLVMPositionBuilderBefore(builder, store);
  for (unsigned i = 0; i < ep_access_width(store) / 8; ++i)
    ep_x86_hit(builder,
               ep_build_element_address(builder, address_of(store), byte, i));
  LLVMInstructionEraseFromParent(store);
}

void ep_guard_hit_stores(LLVMModuleRef module, bool in_assembly) {
  LLVMBuilderRef builder =
      LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    ep_values stores = ep_find_accesses(function, needs_test);
    for (size_t i = 0; in_assembly && i < stores.count; ++i)
      guard_in_assembly(builder, stores.items[i]);
    if (!in_assembly && stores.count)
      guard_in_ir(builder, stores);
    free((void *)stores.items);
  }
  LLVMDisposeBuilder(builder);
}
