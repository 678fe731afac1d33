// LLVM lowers an update to
//
//   %old = load i64, ptr @__profc_f
//   %new = add i64 %old, 1
//   store i64 %new, ptr @__profc_f
//
// which becomes
//
//   atomicrmw add ptr @__profc_f, i64 1 monotonic
//
// That is done after optimisation. Until then the load is volatile, which keeps
// the three together, and costs the inliner what it does with stock. What has
// come apart anyway goes to shadows.c.

#include "updates.h"

#include "ir/counters.h"
#include "ir/edit.h"
#include "shadows.h"

#include <llvm-c/Core.h>

/// The load of a simple update that ends in `store`, or null.
static LLVMValueRef load_for(LLVMValueRef store, LLVMValueRef *step) {
  LLVMValueRef sum = LLVMGetOperand(store, 0);
  if (LLVMGetInstructionOpcode(sum) != LLVMAdd || !ep_only_user(sum))
    return NULL;
  for (unsigned i = 0; i < 2; ++i) {
    LLVMValueRef load = LLVMIsALoadInst(LLVMGetOperand(sum, i));
    *step = LLVMGetOperand(sum, !i);
    if (load && ep_only_user(load) &&
        LLVMGetOperand(load, 0) == LLVMGetOperand(store, 1) &&
        LLVMGetInstructionParent(load) == LLVMGetInstructionParent(store))
      return load;
  }
  return NULL;
}

static void erase_update(LLVMValueRef load, LLVMValueRef store) {
  LLVMValueRef sum = LLVMGetOperand(store, 0);
  LLVMInstructionEraseFromParent(store);
  LLVMInstructionEraseFromParent(sum);
  LLVMInstructionEraseFromParent(load);
}

static bool make_atomic(LLVMBuilderRef builder, LLVMValueRef store) {
  LLVMValueRef step, load = load_for(store, &step);
  if (!load)
    return false;
  LLVMPositionBuilderBefore(builder, store);
  ep_build_updates(builder, LLVMGetOperand(store, 1), step);
  erase_update(load, store);
  return true;
}

static bool is_counter_store(LLVMValueRef access) {
  return LLVMIsAStoreInst(access) && ep_access_width(access) == 64;
}

bool ep_keep_updates_simple(LLVMValueRef function,
                            const struct ep_tight_loops *spared) {
  ep_values stores = ep_find_accesses(function, is_counter_store);
  for (size_t i = 0; i < stores.count; ++i) {
    LLVMValueRef step, load = load_for(stores.items[i], &step);
    if (load && LLVMIsNull(step))
      erase_update(load, stores.items[i]);
    else if (load)
      LLVMSetVolatile(
          load, !ep_is_in_tight_loop(spared, LLVMGetInstructionParent(load)));
  }
  free((void *)stores.items);
  return stores.count;
}

bool ep_make_updates_atomic(LLVMModuleRef module) {
  LLVMBuilderRef builder =
      LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  bool changed = false;
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    ep_values stores = ep_find_accesses(function, is_counter_store);
    bool are_simple = true;
    for (size_t i = 0; i < stores.count; ++i)
      are_simple &= make_atomic(builder, stores.items[i]);
    if (!are_simple)
      ep_count_in_shadows(function);
    changed |= stores.count != 0;
    free((void *)stores.items);
  }
  LLVMDisposeBuilder(builder);
  return changed;
}

/// The only other bytes are those that say that code has run, by a 0.
static bool is_bitmap_store(LLVMValueRef access) {
  return LLVMIsAStoreInst(access) && ep_access_width(access) == 8 &&
         !LLVMIsNull(LLVMGetOperand(access, 0));
}

/// What is stored is the new bit and some that were set already.
static void set_bits(LLVMBuilderRef builder, LLVMValueRef store) {
  LLVMValueRef value = LLVMGetOperand(store, 0);
  for (unsigned i = 0; i < ep_element_count(value); ++i) {
    LLVMPositionBuilderBefore(builder, store);
    LLVMValueRef bits = ep_build_element(builder, value, i);
    LLVMValueRef byte = ep_build_element_address(
        builder, LLVMGetOperand(store, 1), LLVMTypeOf(bits), i);
    LLVMValueRef old = LLVMBuildLoad2(builder, LLVMTypeOf(bits), byte, "old");
    LLVMValueRef fresh =
        LLVMBuildAnd(builder, bits, LLVMBuildNot(builder, old, ""), "");
    ep_insert_rare_if(builder, LLVMBuildIsNotNull(builder, fresh, "is_new"),
                      store);
    LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpOr, byte, bits,
                       LLVMAtomicOrderingMonotonic, false);
  }
  LLVMInstructionEraseFromParent(store);
}

bool ep_make_bitmaps_atomic(LLVMModuleRef module) {
  bool changed = false;
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    ep_values stores = ep_find_accesses(function, is_bitmap_store);
    if (!stores.count)
      continue;
    LLVMBuilderRef builder = ep_builder_for(function);
    ep_first_after_allocas(builder, function); // They stay in the entry block.
    for (size_t i = 0; i < stores.count; ++i)
      set_bits(builder, stores.items[i]);
    LLVMDisposeBuilder(builder);
    free((void *)stores.items);
    changed = true;
  }
  return changed;
}
