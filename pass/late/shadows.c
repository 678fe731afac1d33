// In a loop that was left to the vectoriser, or in IR that was optimised before
// the plugin saw it, one load of a counter may feed many stores:
//
//   %old = load i64, ptr @__profc_f
//   store i64 (%old + 1), ptr @__profc_f
//   ...
//   store i64 (%old + 2), ptr @__profc_f
//
// Such code works whatever the counter holds. So it is given a *shadow* of the
// counter, which is local and starts as 0. Each store to the shadow also adds
// the difference that it makes to the real counter.

#include "shadows.h"

#include "ir/counters.h"
#include "ir/cxx_api.h"
#include "ir/edit.h"
#include "table.h"

#include <llvm-c/Core.h>

struct shadower {
  LLVMValueRef function;
  LLVMBuilderRef builder, entry_builder;
  LLVMTypeRef i64;
  /// The function's arrays of counters, if it works out some address at run
  /// time. Each then has a shadow in memory. Otherwise each counter has one,
  /// which ends up in a register.
  ep_values arrays;
  ep_values shadows;
  struct ep_table array_numbers, shadow_numbers;
};

static bool is_plain_access(LLVMValueRef access) {
  return (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access)) &&
         ep_access_width(access) == 64;
}

static LLVMValueRef address_of(LLVMValueRef access) {
  return LLVMGetOperand(access, LLVMIsAStoreInst(access) != NULL);
}

static void add_shadow(struct shadower *self, LLVMTypeRef type) {
  LLVMPositionBuilderBefore(
      self->entry_builder,
      LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(self->function)));
  LLVMValueRef shadow = LLVMBuildAlloca(self->entry_builder, type, "shadow");
  LLVMBuildStore(self->entry_builder, LLVMConstNull(type), shadow);
  EP_APPEND(self->shadows, shadow);
}

/// Appends the arrays of counters that a constant names, also through a table.
static void add_arrays(struct shadower *self, LLVMValueRef value) {
  if (!LLVMIsAConstant(value) || LLVMIsAFunction(value) ||
      LLVMIsABlockAddress(value) ||
      !ep_add_key(&self->array_numbers, (uintptr_t)value))
    return;
  if (LLVMIsAGlobalVariable(value) &&
      ep_section_of(value) == EP_COUNTER_SECTION) {
    EP_APPEND(self->arrays, value);
    add_shadow(self, LLVMGlobalGetValueType(value));
    return;
  }
  for (int i = 0; i < LLVMGetNumOperands(value); ++i)
    add_arrays(self, LLVMGetOperand(value, (unsigned)i));
}

static void note_nothing(LLVMValueRef access, void *context) {
  (void)access, (void)context;
}

static void shadow_all_arrays(struct shadower *self) {
  EP_FOR_EACH_INSTRUCTION (it, self->function) {
    if (!ep_visit_accesses(it, note_nothing, NULL))
      continue;
    LLVMValueRef table = ep_table_of_lookup(it);
    if (table)
      add_arrays(self, table);
    for (int i = 0; !table && i < LLVMGetNumOperands(it); ++i)
      add_arrays(self, LLVMGetOperand(it, (unsigned)i));
  }
}

static LLVMValueRef find_shadow_at_run_time(const struct shadower *self,
                                            LLVMValueRef counter) {
  LLVMBuilderRef builder = self->builder;
  LLVMValueRef address = LLVMBuildPtrToInt(builder, counter, self->i64, "");
  LLVMValueRef found = LLVMConstNull(self->i64);
  for (size_t i = 0; i < self->arrays.count; ++i) {
    LLVMValueRef array = self->arrays.items[i];
    LLVMValueRef offset = LLVMBuildSub(
        builder, address, LLVMConstPtrToInt(array, self->i64), "offset");
    uint64_t size =
        UINT64_C(8) * LLVMGetArrayLength(LLVMGlobalGetValueType(array));
    LLVMValueRef is_inside =
        LLVMBuildICmp(builder, LLVMIntULT, offset,
                      LLVMConstInt(self->i64, size, false), "is_inside");
    LLVMValueRef shadow =
        LLVMBuildPtrToInt(builder, self->shadows.items[i], self->i64, "");
    found =
        LLVMBuildSelect(builder, is_inside,
                        LLVMBuildAdd(builder, shadow, offset, ""), found, "");
  }
  return LLVMBuildIntToPtr(builder, found, LLVMTypeOf(counter), "");
}

static LLVMValueRef shadow_of(struct shadower *self, LLVMValueRef counter) {
  if (self->arrays.count)
    return find_shadow_at_run_time(self, counter);
  int64_t offset = 0;
  uint32_t array = ep_intern(&self->array_numbers,
                             (uintptr_t)ep_strip_offsets(
                                 counter, ep_module_of(self->builder), &offset),
                             (uint32_t)self->array_numbers.count);
  uint32_t number =
      ep_intern(&self->shadow_numbers, ep_pair(array, (uint32_t)offset),
                (uint32_t)self->shadows.count);
  while (number >= self->shadows.count)
    add_shadow(self, self->i64);
  return self->shadows.items[number];
}

static void redirect(struct shadower *self, LLVMValueRef access) {
  LLVMBuilderRef builder = self->builder;
  LLVMPositionBuilderBefore(builder, access);
  bool is_store = LLVMIsAStoreInst(access);
  LLVMValueRef value = is_store ? LLVMGetOperand(access, 0) : access;
  LLVMValueRef loaded = LLVMGetPoison(LLVMTypeOf(value));
  for (unsigned i = 0; i < ep_element_count(value); ++i) {
    LLVMValueRef counter =
        ep_build_element_address(builder, address_of(access), self->i64, i);
    LLVMValueRef shadow = shadow_of(self, counter);
    LLVMValueRef old = LLVMBuildLoad2(builder, self->i64, shadow, "old");
    if (is_store) {
      LLVMValueRef next = ep_build_element(builder, value, i);
      LLVMBuildStore(builder, next, shadow);
      ep_build_updates(builder, counter, LLVMBuildSub(builder, next, old, ""));
    } else {
      loaded =
          LLVMTypeOf(value) == self->i64
              ? old
              : LLVMBuildInsertElement(builder, loaded, old,
                                       LLVMConstInt(self->i64, i, false), "");
    }
  }
  if (!is_store)
    LLVMReplaceAllUsesWith(access, loaded);
  LLVMInstructionEraseFromParent(access);
}

void ep_count_in_shadows(LLVMValueRef function) {
  ep_values accesses = ep_find_accesses(function, is_plain_access);
  bool are_constant = true;
  for (size_t i = 0; i < accesses.count; ++i)
    are_constant &= LLVMIsAConstant(address_of(accesses.items[i])) != NULL;
  struct shadower self = {
      function, ep_builder_for(function), ep_builder_for(function),
      .i64 = LLVMInt64TypeInContext(LLVMGetTypeContext(LLVMTypeOf(function)))};
  if (!are_constant)
    shadow_all_arrays(&self);
  for (size_t i = 0; i < accesses.count; ++i)
    redirect(&self, accesses.items[i]);
  if (are_constant)
    ep_promote(self.shadows.items, self.shadows.count);
  LLVMDisposeBuilder(self.builder);
  LLVMDisposeBuilder(self.entry_builder);
  free((void *)self.arrays.items);
  free((void *)self.shadows.items);
  free(self.array_numbers.slots);
  free(self.shadow_numbers.slots);
  free((void *)accesses.items);
}
