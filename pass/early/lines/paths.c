#include "paths.h"

#include "calls.h"
#include "ir/edit.h"
#include "order.h"

#include <llvm-c/Core.h>

struct finder {
  struct ep_paths *paths;
  uint32_t
      *last_sources; ///< For each block, the last visit with an edge to it.
  uint32_t visit;    ///< The one at hand.
  LLVMValueRef destination; ///< At its end.
};

static size_t number_of(const struct ep_paths *paths, LLVMBasicBlockRef block) {
  return ep_number_of(&paths->blocks, LLVMBasicBlockAsValue(block));
}

static uint32_t find_or_add_visit(struct ep_paths *paths, LLVMValueRef first,
                                  LLVMValueRef destination) {
  uint32_t *newest =
      &paths->first_visits[number_of(paths, LLVMGetInstructionParent(first))];
  for (uint32_t it = *newest; it != EP_NONE; it = paths->visits.items[it].other)
    if (paths->visits.items[it].destination == destination)
      return it;
  EP_APPEND(paths->visits, (struct ep_visit){.first = first,
                                             .destination = destination,
                                             .other = *newest});
  return *newest = (uint32_t)paths->visits.count - 1;
}

static void add_edge(const struct finder *self, LLVMValueRef terminator,
                     LLVMBasicBlockRef target) {
  struct ep_paths *paths = self->paths;
  uint32_t *last_source = &self->last_sources[number_of(paths, target)];
  if (*last_source == self->visit)
    return;
  *last_source = self->visit;
  LLVMValueRef destination = ep_destination_into(
      &paths->cleanups, LLVMGetInstructionParent(terminator), target,
      self->destination);
  uint32_t visit =
      find_or_add_visit(paths, ep_first_after_phis(target), destination);
  EP_APPEND(paths->edges, (struct ep_edge){terminator, target, visit});
}

/// Whether `block` compares the value of a switch with a case range.
static bool tests_range(LLVMBasicBlockRef block, LLVMValueRef value) {
  LLVMValueRef first = LLVMGetFirstInstruction(block);
  LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
  return !LLVMIsAConstant(value) &&
         LLVMGetInstructionOpcode(first) == LLVMSub &&
         LLVMGetOperand(first, 0) == value && LLVMIsABranchInst(last) &&
         LLVMIsConditional(last);
}

static void add_cases(const struct finder *self, LLVMValueRef choice) {
  LLVMValueRef value = LLVMGetOperand(choice, 0);
  if (ep_calls_intrinsic(value, "llvm.coro.suspend")) {
    // The first case resumes.
    add_edge(self, choice, LLVMGetSuccessor(choice, 1));
    return;
  }
  for (unsigned i = 1; i < LLVMGetNumSuccessors(choice); ++i)
    add_edge(self, choice, LLVMGetSuccessor(choice, i));
  LLVMBasicBlockRef otherwise = LLVMGetSwitchDefaultDest(choice);
  while (tests_range(otherwise, value)) {
    choice = LLVMGetBasicBlockTerminator(otherwise);
    add_edge(self, choice, LLVMGetSuccessor(choice, 0));
    otherwise = LLVMGetSuccessor(choice, 1);
  }
  add_edge(self, choice, otherwise);
}

/// The jump that ends an arm of `branch`, if the arm has no barrier, no counter
/// and no other way in. Else null.
static LLVMValueRef end_of_plain_arm(LLVMValueRef branch, unsigned index) {
  LLVMBasicBlockRef arm = LLVMGetSuccessor(branch, index);
  if (!ep_is_only_way_in(branch, arm))
    return NULL;
  LLVMValueRef it = LLVMGetFirstInstruction(arm);
  for (; !LLVMIsATerminatorInst(it); it = LLVMGetNextInstruction(it))
    if (ep_is_barrier(it) || ep_is_increment(it))
      return NULL;
  return LLVMIsABranchInst(it) && !LLVMIsConditional(it) ? it : NULL;
}

/// If both arms of a branch plainly meet again, a jump to where they do.
static LLVMValueRef jump_past(LLVMValueRef branch) {
  LLVMValueRef ends[2];
  LLVMBasicBlockRef targets[2];
  for (unsigned i = 0; i < 2; ++i) {
    ends[i] = end_of_plain_arm(branch, i);
    targets[i] =
        ends[i] ? LLVMGetSuccessor(ends[i], 0) : LLVMGetSuccessor(branch, i);
  }
  return targets[0] != targets[1] ? NULL : ends[0] ? ends[0] : ends[1];
}

/// Returns whether the terminator branches.
static bool add_edges(const struct finder *self, LLVMValueRef terminator) {
  LLVMBasicBlockRef next = ep_resolve_cleanup(terminator, self->destination);
  if (next) {
    add_edge(self, terminator, next);
    return false;
  }
  if (LLVMIsASwitchInst(terminator)) {
    add_cases(self, terminator);
    return true;
  }
  if (LLVMIsABranchInst(terminator) && LLVMIsConditional(terminator)) {
    LLVMValueRef jump = jump_past(terminator);
    if (!jump) {
      add_edge(self, terminator, LLVMGetSuccessor(terminator, 0));
      add_edge(self, terminator, LLVMGetSuccessor(terminator, 1));
      return true;
    }
    terminator = jump;
  }
  // The other successors of an invoke or an asm goto are those not followed.
  if (LLVMGetNumSuccessors(terminator) && !LLVMIsAIndirectBrInst(terminator))
    add_edge(self, terminator, LLVMGetSuccessor(terminator, 0));
  return false;
}

static void follow_from(struct finder *self, LLVMValueRef start) {
  struct ep_paths *paths = self->paths;
  for (self->visit = find_or_add_visit(paths, start, NULL);
       self->visit < paths->visits.count; ++self->visit) {
    struct ep_visit visit = paths->visits.items[self->visit];
    LLVMBasicBlockRef block = LLVMGetInstructionParent(visit.first);
    self->destination =
        ep_destination_after(&paths->cleanups, block, visit.destination);
    uint32_t first_edge = (uint32_t)paths->edges.count;
    bool branches = add_edges(self, LLVMGetBasicBlockTerminator(block));
    struct ep_visit *stored = &paths->visits.items[self->visit];
    stored->first_edge = first_edge;
    stored->edge_count = (uint32_t)paths->edges.count - first_edge;
    stored->branches = branches;
  }
}

/// Null if no handler or label begins in the block.
static LLVMValueRef start_of_handler(LLVMBasicBlockRef block) {
  LLVMValueRef it = LLVMGetFirstInstruction(block);
  while (it && !ep_is_increment(it))
    it = LLVMGetNextInstruction(it);
  // Clang has no counter for Windows' __except.
  LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
  return !it && use && LLVMIsACatchReturnInst(LLVMGetUser(use))
             ? ep_first_after_phis(block)
             : it;
}

void ep_find_paths(LLVMValueRef function, struct ep_paths *paths) {
  *paths = (struct ep_paths){.blocks = ep_blocks_of(function)};
  ep_number(&paths->blocks);
  paths->order = ep_order_blocks(function, &paths->blocks);
  paths->cleanups = ep_find_cleanups(&paths->blocks);
  paths->first_visits = ep_nones(paths->blocks.count);
  struct finder self = {.paths = paths,
                        .last_sources = ep_nones(paths->blocks.count)};
  follow_from(&self, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
  for (size_t i = 0; i < paths->order.count; ++i) {
    LLVMBasicBlockRef block = LLVMValueAsBasicBlock(paths->order.items[i]);
    if (paths->first_visits[number_of(paths, block)] != EP_NONE)
      continue;
    LLVMValueRef it = start_of_handler(block);
    if (it)
      follow_from(&self, it);
  }
  free(self.last_sources);
}

void ep_free_paths(struct ep_paths *paths) {
  free((void *)paths->blocks.items);
  free((void *)paths->order.items);
  free((void *)paths->cleanups.holders);
  free(paths->first_visits);
  free(paths->visits.items);
  free(paths->edges.items);
}
