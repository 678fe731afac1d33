#include "do_once.h"

#include "calls.h"
#include "ir/edit.h"

#include <llvm-c/Core.h>

static const struct ep_stretch *at(struct ep_search self, uint32_t stretch) {
  return &self.graph->stretches.items[stretch];
}

/// Such a counter is in a block that nothing leads to, and that jumps to the
/// body.
static bool counts_repeats(LLVMBasicBlockRef block) {
  LLVMValueRef first = LLVMGetFirstInstruction(block);
  return !LLVMGetFirstUse(LLVMBasicBlockAsValue(block)) &&
         ep_is_increment(first) &&
         LLVMIsABranchInst(LLVMGetNextInstruction(first));
}

uint64_t *ep_find_repeat_counters(const struct ep_graph *graph) {
  uint64_t *counters = ep_allocate(graph->counter_count, sizeof *counters);
  LLVMValueRef function =
      ep_function_of(graph->stretches.items[0].site.instruction);
  for (LLVMBasicBlockRef block = LLVMGetEntryBasicBlock(function);
       (block = LLVMGetNextBasicBlock(block));) {
    uint64_t counter = counts_repeats(block)
                           ? ep_constant_operand(LLVMGetFirstInstruction(block),
                                                 EP_INDEX_OPERAND)
                           : UINT64_MAX;
    if (counter < graph->counter_count)
      counters[counter] = 1;
  }
  return counters;
}

/// Whether a stretch ends by jumping, but not into shared cleanups, into a loop
/// or past one. The last is what follows the cleanup of a for loop's variable.
static bool jumps_on(struct ep_search self, uint32_t it) {
  const struct ep_stretch *stretch = at(self, it);
  return LLVMIsABranchInst(stretch->last) &&
         !LLVMIsConditional(stretch->last) &&
         !at(self, stretch->next)->site.destination &&
         at(self, stretch->next)->last_source < stretch->next &&
         at(self, stretch->next - 1)->next > it;
}

static bool jumps_to_body(struct ep_search self, uint32_t it) {
  const struct ep_stretch *stretch = at(self, it);
  if (!jumps_on(self, it) || at(self, stretch->next)->last_source != it ||
      stretch->earlier_source != EP_NONE)
    return false;
  for (LLVMUseRef use = LLVMGetFirstUse(LLVMGetOperand(stretch->last, 0)); use;
       use = LLVMGetNextUse(use))
    if (LLVMIsAInstruction(LLVMGetUser(use)) &&
        counts_repeats(LLVMGetInstructionParent(LLVMGetUser(use))))
      return true;
  return false;
}

static uint32_t find_jump(struct ep_search self, struct ep_count count,
                          uint32_t low, uint32_t high, bool to_body) {
  for (uint32_t it = low; it <= high; ++it)
    if (jumps_on(self, it) && jumps_to_body(self, it) == to_body &&
        ep_find_first(self, count, it, it) == it)
      return it;
  return EP_NONE;
}

uint32_t ep_find_do_body(struct ep_search search, struct ep_count count,
                         uint32_t low, uint32_t high) {
  uint32_t jump = find_jump(search, count, low, high, true);
  return jump == EP_NONE ? EP_NONE : at(search, jump)->next;
}

uint32_t ep_find_do_condition(struct ep_search search, struct ep_count count,
                              uint32_t low) {
  return find_jump(search, count, low, ep_last_stretch(search), false);
}

uint32_t ep_after_do_condition(struct ep_search search, uint32_t condition,
                               struct ep_range macro) {
  if (!jumps_on(search, condition))
    return condition;
  // While any cleanup is pending, clang leaves the condition an empty block. An
  // empty block may also be the end of an outer body, if the macro ends there.
  uint32_t next = at(search, condition)->next;
  bool is_empty = at(search, next)->site.instruction == at(search, next)->last;
  struct ep_anchor_span code = ep_anchors_in(search, macro);
  bool macro_goes_on =
      code.first != EP_NONE && ep_stretch_of(search, code.last) > next;
  return at(search, next)->has_pending_cleanups && is_empty && macro_goes_on &&
                 jumps_on(search, next) && !jumps_to_body(search, next)
             ? at(search, next)->next
             : next;
}
