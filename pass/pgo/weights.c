#include "weights.h"

#include "base/base.h"
#include "branches.h"
#include "ir/cxx_api.h"
#include "table.h"

#include <llvm-c/Core.h>

/// Finds the second record. Namesakes in other programs have theirs too, so it
/// fails unless exactly one fits.
static bool find_record(const struct ep_profdata *profile,
                        struct ep_profdata_entry entry,
                        const struct ep_branches *branches,
                        struct ep_profdata_record *found) {
  unsigned count = 0;
  for (struct ep_profdata_record own; ep_take_record(profile, &entry, &own);) {
    char *name = ep_name_of_branches(entry.name, entry.name_length, own.hash);
    struct ep_profdata_entry second;
    if (ep_find_entry(profile, ep_hash_name(name, strlen(name)), &second))
      for (struct ep_profdata_record it; ep_take_record(profile, &second, &it);)
        if (it.hash == branches->hash &&
            it.counter_count == branches->counter_count && !count++)
          *found = it;
    free(name);
  }
  return count == 1;
}

static unsigned prof_kind(LLVMContextRef context) {
  return LLVMGetMDKindIDInContext(context, "prof", 4);
}

bool ep_has_entry_count(LLVMValueRef function) {
  unsigned kind = prof_kind(LLVMGetTypeContext(LLVMTypeOf(function)));
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
  bool is_found = false;
  for (unsigned i = 0; i < count; ++i)
    is_found |= LLVMValueMetadataEntriesGetKind(entries, i) == kind;
  LLVMDisposeValueMetadataEntries(entries);
  return is_found;
}

static LLVMMetadataRef make_node(const char *name, LLVMTypeRef type,
                                 const uint64_t *numbers, size_t count) {
  LLVMContextRef context = LLVMGetTypeContext(type);
  LLVMMetadataRef *operands =
      (LLVMMetadataRef *)ep_allocate(count + 1, sizeof(LLVMMetadataRef));
  *operands = LLVMMDStringInContext2(context, name, strlen(name));
  for (size_t i = 0; i < count; ++i)
    operands[i + 1] =
        LLVMValueAsMetadata(LLVMConstInt(type, numbers[i], false));
  LLVMMetadataRef node = LLVMMDNodeInContext2(context, operands, count + 1);
  free((void *)operands);
  return node;
}

/// Zeros if the instruction has none. The caller frees them.
static uint64_t *read_weights(LLVMValueRef it, unsigned count) {
  uint64_t *weights = ep_allocate(count, sizeof *weights);
  LLVMValueRef node =
      LLVMGetMetadata(it, prof_kind(LLVMGetTypeContext(LLVMTypeOf(it))));
  unsigned size = node ? LLVMGetMDNodeNumOperands(node) : 0;
  for (unsigned i = 0; size > count && i < count; ++i) {
    LLVMValueRef weight =
        LLVMIsAConstantInt(LLVMGetOperand(node, size - count + i));
    weights[i] = weight ? LLVMConstIntGetZExtValue(weight) : 0;
  }
  return weights;
}

static void write_weights(LLVMValueRef it, uint64_t *weights, unsigned count) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(it));
  uint64_t most = 0;
  for (unsigned i = 0; i < count; ++i)
    most = ep_max(most, weights[i]);
  for (unsigned i = 0; i < count; ++i)
    weights[i] /= most / UINT32_MAX + 1;
  LLVMMetadataRef node = make_node(
      "branch_weights", LLVMInt32TypeInContext(context), weights, count);
  LLVMSetMetadata(it, prof_kind(context),
                  most ? LLVMMetadataAsValue(context, node) : NULL);
}

/// Shares out each target's count among the successors that lead there: as LLVM
/// has, and the rest to the first.
static void correct_branch(const struct ep_outcome_of_branch *outcomes,
                           uint64_t *counts, size_t count, uint64_t *weights) {
  LLVMValueRef it = outcomes->instruction;
  struct ep_table by_target = {0};
  for (uint32_t i = 0; i < count; ++i)
    ep_intern(&by_target,
              (uintptr_t)LLVMGetSuccessor(it, outcomes[i].successor), i);
  for (unsigned i = LLVMGetNumSuccessors(it); i--;) {
    uint32_t at = ep_look_up(&by_target, (uintptr_t)LLVMGetSuccessor(it, i));
    if (at == EP_NONE)
      continue;
    bool takes_rest =
        outcomes[at].successor == i && outcomes[at].counted != EP_IN_TARGET;
    weights[i] = takes_rest ? counts[at] : ep_min(weights[i], counts[at]);
    counts[at] -= weights[i];
  }
  free(by_target.slots);
}

/// The outcomes are all those of one instruction.
static void correct(const struct ep_outcome_of_branch *outcomes,
                    uint64_t *counts, size_t count) {
  LLVMValueRef it = outcomes->instruction;
  bool is_select = outcomes->counted == EP_IN_SELECT;
  unsigned weight_count = is_select ? 2 : LLVMGetNumSuccessors(it);
  uint64_t *weights = read_weights(it, weight_count);
  if (is_select)
    weights[1] = *counts; // LLVM itself counts the true side.
  else
    correct_branch(outcomes, counts, count, weights);
  write_weights(it, weights, weight_count);
  free(weights);
}

static void correct_all(LLVMValueRef function,
                        const struct ep_branches *branches,
                        const struct ep_profdata_record *record) {
  const struct ep_outcome_of_branch *outcomes = branches->outcomes.items;
  size_t count = branches->outcomes.count;
  uint64_t *counts = ep_allocate(count, sizeof *counts);
  bool has_branched = false;
  for (size_t i = count; i--;) {
    if (outcomes[i].counted != EP_AS_SUM)
      counts[i] = ep_count_in(record, outcomes[i].counter);
    if (outcomes[i].parent != EP_NONE)
      counts[outcomes[i].parent] += counts[i];
    has_branched |= counts[i] != 0;
  }
  // One that was running at a reset has no entry, but must not be taken for
  // code that never runs.
  uint64_t entries = ep_max(ep_count_in(record, 0), has_branched);
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  if (entries)
    LLVMGlobalSetMetadata(function, prof_kind(context),
                          make_node("function_entry_count",
                                    LLVMInt64TypeInContext(context), &entries,
                                    1));
  for (size_t first = 0, end = 0; entries && first < count; first = end) {
    while (end < count &&
           outcomes[end].instruction == outcomes[first].instruction)
      ++end;
    correct(outcomes + first, counts + first, end - first);
  }
  free(counts);
}

void ep_correct_weights(LLVMValueRef function,
                        const struct ep_profdata *profile,
                        struct ep_profdata_entry entry) {
  struct ep_branches branches = ep_list_branches(function);
  struct ep_profdata_record record = {0};
  if (find_record(profile, entry, &branches, &record))
    correct_all(function, &branches, &record);
  free(branches.outcomes.items);
}
