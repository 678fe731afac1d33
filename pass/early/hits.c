// Turns counters into hit counters, while they are still intrinsics:
//
//   call void @llvm.instrprof.increment(ptr @__profn_f, i64 HASH, i32 3, i32 1)
//
// becomes
//
//   call void @llvm.instrprof.cover(ptr @__profn_f.hit, i64 NEW, i32 3, i32 1)
//
// LLVM makes each a byte that starts as 0xff, and the call a store of 0. A sum
// of such counters still says whether something has run, but a difference does
// not, so what measuring has left of those goes out of the mapping.

#include "hits.h"

#include "abi.h"
#include "base/base.h"
#include "ir/coverage_records.h"
#include "ir/edit.h"
#include "ir/intrinsics.h"
#include "ir/target.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>

static uint64_t hit_hash(uint64_t hash) {
  return EP_HIT_HASH_TAG << 32 | (uint32_t)ep_hash(hash, 0);
}

/// For each expression, whether a subtraction is among its operands.
static bool *find_differences(const struct ep_mapping *mapping) {
  size_t count = mapping->expressions.count;
  bool *has_difference = ep_allocate(count, sizeof(bool));
  // As a rule an expression comes after its operands, and one round will do.
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = 0; i < count; ++i) {
      struct ep_expression it = mapping->expressions.items[i];
      const struct ep_count operands[] = {it.left, it.right};
      for (size_t j = 0; j < EP_LENGTH(operands) && !has_difference[i]; ++j)
        if (operands[j].kind == EP_SUBTRACT ||
            (operands[j].kind == EP_ADD && has_difference[operands[j].index]))
          changed = has_difference[i] = true;
    }
  }
  return has_difference;
}

static bool is_unknown(struct ep_count count, const bool *has_difference) {
  return count.kind == EP_SUBTRACT ||
         (count.kind == EP_ADD && has_difference[count.index]);
}

/// Such code is then not code to a report, and such a branch has no outcomes.
static void hide_differences(struct ep_mapping *mapping) {
  bool *has_difference = find_differences(mapping);
  for (size_t i = 0; i < mapping->regions.count; ++i) {
    struct ep_region *region = &mapping->regions.items[i];
    if (!is_unknown(region->count, has_difference) &&
        !is_unknown(region->false_count, has_difference))
      continue;
    region->count = region->false_count = (struct ep_count){0};
    if (!ep_is_branch(region))
      region->kind = EP_SKIPPED;
  }
  free(has_difference);
}

static void convert_records(LLVMModuleRef module) {
  ep_records records = ep_read_records(module);
  for (size_t i = 0; i < records.count; ++i) {
    struct ep_record *record = &records.items[i];
    if (!record->intrinsic || !ep_is_increment(record->intrinsic))
      continue;
    hide_differences(&record->mapping);
    record->hash = hit_hash(record->hash);
    record->fate = EP_CHANGED;
  }
  ep_write_records(module, records);
}

/// Counters are named after this symbol. Code that adds 8 bytes at a time must
/// never be given these. Those of a function with a mapping have its new hash
/// in their name already.
static void rename_counters(LLVMValueRef name, uint64_t hash) {
  static const char suffix[] = ".hit";
  enum { SUFFIX_LENGTH = sizeof suffix - 1 };
  size_t length;
  const char *old = LLVMGetValueName2(name, &length);
  if (LLVMGetLinkage(name) == LLVMPrivateLinkage ||
      ep_hash_in_symbol(name) == (uint32_t)hash ||
      (length > SUFFIX_LENGTH && !strcmp(old + length - SUFFIX_LENGTH, suffix)))
    return;
  char *text = ep_allocate(length + sizeof suffix, 1);
  memcpy(text, old, length);
  memcpy(text + length, suffix, sizeof suffix);
  LLVMSetValueName2(name, text, length + SUFFIX_LENGTH);
  free(text);
}

static void replace_increment(LLVMBuilderRef builder, LLVMValueRef increment) {
  static const char name[] = "llvm.instrprof.cover";
  LLVMValueRef arguments[EP_STEP_OPERAND];
  for (unsigned i = 0; i < EP_LENGTH(arguments); ++i)
    arguments[i] = LLVMGetOperand(increment, i);
  rename_counters(ep_without_cast(arguments[EP_NAME_OPERAND]),
                  ep_constant_operand(increment, EP_HASH_OPERAND));

  LLVMPositionBuilderBefore(builder, increment);
  if (LLVMGetNumArgOperands(increment) > EP_STEP_OPERAND)
    ep_insert_if(builder,
                 LLVMBuildIsNotNull(
                     builder, LLVMGetOperand(increment, EP_STEP_OPERAND), ""),
                 increment);
  LLVMValueRef cover = LLVMGetIntrinsicDeclaration(
      LLVMGetGlobalParent(LLVMGetCalledValue(increment)),
      LLVMLookupIntrinsicID(name, sizeof name - 1), NULL, 0);
  LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(increment));
  LLVMBuildCall2(builder, LLVMGlobalGetValueType(cover), cover, arguments,
                 EP_LENGTH(arguments), "");
  LLVMInstructionEraseFromParent(increment);
}

static bool convert_function(LLVMBuilderRef builder, LLVMValueRef function) {
  ep_values increments = {0}, intrinsics = {0};
  EP_FOR_EACH_INSTRUCTION (it, function) {
    if (ep_calls_intrinsic(it, "llvm.instrprof."))
      EP_APPEND(intrinsics, it);
    if (ep_is_increment(it))
      EP_APPEND(increments, it);
  }
  for (size_t i = 0; increments.count && i < intrinsics.count; ++i) {
    LLVMValueRef it = intrinsics.items[i];
    ep_set_constant_operand(it, EP_HASH_OPERAND,
                            hit_hash(ep_constant_operand(it, EP_HASH_OPERAND)));
  }
  for (size_t i = 0; i < increments.count; ++i)
    replace_increment(builder, increments.items[i]);
  free((void *)intrinsics.items);
  free((void *)increments.items);
  return increments.count != 0;
}

/// Says in the profile's header that its counters are bytes, as LLVM does.
static void define_version(LLVMModuleRef module) {
  static const char name[] = "__llvm_profile_raw_version";
  LLVMTypeRef i64 = LLVMInt64TypeInContext(LLVMGetModuleContext(module));
  LLVMValueRef version = ep_hidden_global(module, name, i64);
  LLVMSetInitializer(
      version,
      LLVMConstInt(i64, EP_RAW_VERSION | EP_KIND_BYTE_COVERAGE, false));
  LLVMSetGlobalConstant(version, true);
  LLVMSetComdat(version, LLVMGetOrInsertComdat(module, name));
}

bool ep_make_hit_counters(LLVMModuleRef module) {
  if (ep_target_of(module) == EP_GPU)
    return false;
  convert_records(module);
  LLVMBuilderRef builder =
      LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  bool changed = false;
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    changed |= convert_function(builder, function);
  LLVMDisposeBuilder(builder);
  if (changed)
    define_version(module);
  return true;
}
