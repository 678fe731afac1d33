#include "branches.h"

#include "base/base.h"
#include "ir/edit.h"
#include "profdata.h"
#include "table.h"

#include <inttypes.h>
#include <llvm-c/Core.h>
#include <stdio.h>

struct lister {
  struct ep_branches branches;
  struct ep_table target_counters; ///< By block, for EP_IN_TARGET.
  struct ep_table listed;          ///< Of blocks.
};

static void add(struct lister *self, struct ep_outcome_of_branch outcome) {
  self->branches.counter_count +=
      outcome.counter == self->branches.counter_count;
  self->branches.hash =
      ep_hash(self->branches.hash, ep_pair(outcome.counted, outcome.successor));
  EP_APPEND(self->branches.outcomes, outcome);
}

static bool is_branch(LLVMValueRef exit) {
  return (LLVMIsABranchInst(exit) || LLVMIsASwitchInst(exit)) &&
         LLVMGetNumSuccessors(exit) > 1;
}

/// Whether all that goes from `exit` to `block` goes on to another branch.
static bool leads_to_branch(LLVMValueRef exit, LLVMBasicBlockRef block) {
  for (LLVMValueRef it = LLVMGetFirstInstruction(block); it;
       it = LLVMGetNextInstruction(it))
    if (LLVMIsACallInst(it) && !LLVMIsAIntrinsicInst(it))
      return false;
  return is_branch(LLVMGetBasicBlockTerminator(block)) &&
         ep_is_only_way_in(exit, block);
}

static void list_outcomes(struct lister *self, LLVMBasicBlockRef block,
                          uint32_t parent) {
  if (!ep_add_key(&self->listed, (uintptr_t)block))
    return;
  LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
  struct ep_table targets = {0};
  // An invoke's first successor is no choice of the program's.
  for (unsigned i = LLVMIsAInvokeInst(exit) != NULL;
       i < LLVMGetNumSuccessors(exit) && LLVMGetNumSuccessors(exit) > 1; ++i) {
    LLVMBasicBlockRef target = LLVMGetSuccessor(exit, i);
    if (!ep_add_key(&targets, (uintptr_t)target) ||
        LLVMIsACatchSwitchInst(LLVMGetBasicBlockTerminator(target)))
      continue;
    struct ep_outcome_of_branch outcome = {
        exit, i, EP_ON_EDGE, self->branches.counter_count, parent};
    if (!is_branch(exit)) {
      outcome.counted = EP_IN_TARGET;
      outcome.counter =
          ep_intern(&self->target_counters, (uintptr_t)target, outcome.counter);
    } else if (leads_to_branch(exit, target) &&
               ep_look_up(&self->listed, (uintptr_t)target) == EP_NONE) {
      outcome.counted = EP_AS_SUM;
      outcome.counter = EP_NONE;
    }
    add(self, outcome);
  }
  free(targets.slots);
}

struct ep_branches ep_list_branches(LLVMValueRef function) {
  struct lister self = {.branches.counter_count = 1};
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block)) {
    uint32_t next = (uint32_t)self.branches.outcomes.count;
    for (list_outcomes(&self, block, EP_NONE);
         next < self.branches.outcomes.count; ++next) {
      struct ep_outcome_of_branch it = self.branches.outcomes.items[next];
      if (it.counted == EP_AS_SUM)
        list_outcomes(&self, LLVMGetSuccessor(it.instruction, it.successor),
                      next);
    }
  }
  EP_FOR_EACH_INSTRUCTION (it, function)
    if (LLVMIsASelectInst(it) &&
        LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(it, 0))) ==
            LLVMIntegerTypeKind)
      add(&self,
          (struct ep_outcome_of_branch){it, 1, EP_IN_SELECT,
                                        self.branches.counter_count, EP_NONE});
  free(self.target_counters.slots);
  free(self.listed.slots);
  // The top four bits of a record's hash are LLVM's.
  self.branches.hash >>= 4;
  return self.branches;
}

char *ep_name_of_branches(const char *name, size_t length, uint64_t hash) {
  char *result;
  if (asprintf(&result, "%.*s" EP_BRANCHES_SUFFIX "%" PRIx64, (int)length, name,
               hash) < 0)
    abort();
  return result;
}
