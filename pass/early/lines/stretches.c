#include "stretches.h"

#include "calls.h"
#include "cleanups.h"
#include "ir/edit.h"
#include "order.h"
#include "table.h"

#include <llvm-c/Core.h>

/// One way to pass through a block.
struct visit {
  LLVMValueRef first;       ///< Its first instruction that matters.
  LLVMValueRef destination; ///< On the way in: see cleanups.h.
  uint32_t other;           ///< Another visit of the block, or EP_NONE.
  uint32_t entry;           ///< Its first stretch, or EP_NONE until it is cut.
  uint32_t last_branch;     ///< The latest stretch with an edge to it.
};

struct side_edge {
  uint32_t from;
  LLVMBasicBlockRef to;
};

struct cutter {
  struct ep_stretches result;
  struct ep_graph *graph;
  LLVMValueRef counters; ///< The name by which increments refer to ours.
  ep_values blocks;      ///< Numbered.
  struct ep_cleanups cleanups;
  EP_LIST(struct visit) visits;
  uint32_t *latest_visits; ///< For each block, or EP_NONE.
  uint32_t *exits;         ///< For each block, the latest stretch that ends it.
  struct ep_table visit_table;        ///< By block and destination.
  EP_LIST(struct ep_side_edge) jumps; ///< From stretches to visits.
  EP_LIST(struct side_edge) side_edges;
  struct ep_site site;      ///< What the stretches of the visit at hand share.
  LLVMValueRef destination; ///< At the end of that visit.
};

static uint32_t number_of(const struct cutter *self, LLVMBasicBlockRef block) {
  return (uint32_t)ep_number_of(&self->blocks, LLVMBasicBlockAsValue(block));
}

static uint32_t newest(const struct cutter *self) {
  return ep_stretch_count(self->graph) - 1;
}

static struct ep_site *newest_site(const struct cutter *self) {
  return &self->result.sites.items[newest(self)];
}

/// `branch` is EP_NONE unless the stretch is an edge.
static void start(struct cutter *self, enum ep_stretch_kind kind,
                  uint32_t branch, LLVMValueRef instruction) {
  if (branch == EP_NONE)
    ep_add_stretch(self->graph, kind);
  else
    ep_add_edge(self->graph, branch);
  EP_APPEND(self->result.sites, self->site);
  newest_site(self)->instruction = instruction;
}

/// Starts a stretch that the newest leads to.
static void go_on(struct cutter *self, enum ep_stretch_kind kind,
                  LLVMValueRef instruction) {
  ep_stretch_at(self->graph, newest(self))->next = newest(self) + 1;
  start(self, kind, EP_NONE, instruction);
}

static uint32_t visit_of(struct cutter *self, LLVMValueRef first,
                         LLVMValueRef destination) {
  uint32_t block = number_of(self, LLVMGetInstructionParent(first));
  uint32_t key =
      destination ? (uint32_t)LLVMConstIntGetZExtValue(destination) : EP_NONE;
  uint32_t visit = ep_intern(&self->visit_table, ep_pair(block, key),
                             (uint32_t)self->visits.count);
  if (visit == self->visits.count) {
    EP_APPEND(self->visits,
              (struct visit){first, destination, self->latest_visits[block],
                             EP_NONE, EP_NONE});
    self->latest_visits[block] = visit;
  }
  return visit;
}

/// Has the newest stretch lead to `target`; or a new edge of `branch`, unless
/// that is EP_NONE or has such an edge already.
static void lead_to(struct cutter *self, uint32_t branch,
                    LLVMValueRef terminator, LLVMBasicBlockRef target) {
  LLVMValueRef destination =
      ep_destination_into(&self->cleanups, LLVMGetInstructionParent(terminator),
                          target, self->destination);
  uint32_t visit = visit_of(self, ep_first_after_phis(target), destination);
  if (branch != EP_NONE) {
    if (self->visits.items[visit].last_branch == branch)
      return;
    self->visits.items[visit].last_branch = branch;
    start(self, EP_EDGE, branch, terminator);
    newest_site(self)->target = target;
  }
  EP_APPEND(self->jumps, (struct ep_side_edge){newest(self), visit});
}

static void add_side_edges(struct cutter *self, LLVMValueRef terminator,
                           unsigned first_successor) {
  for (unsigned i = first_successor; i < LLVMGetNumSuccessors(terminator); ++i)
    EP_APPEND(
        self->side_edges,
        (struct side_edge){newest(self), LLVMGetSuccessor(terminator, i)});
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

static void follow_switch(struct cutter *self, LLVMValueRef choice) {
  LLVMValueRef value = LLVMGetOperand(choice, 0);
  uint32_t branch = newest(self);
  if (ep_calls_intrinsic(value, "llvm.coro.suspend")) {
    // The first case resumes.
    lead_to(self, branch, choice, LLVMGetSuccessor(choice, 1));
    return;
  }
  for (unsigned i = 1; i < LLVMGetNumSuccessors(choice); ++i)
    lead_to(self, branch, choice, LLVMGetSuccessor(choice, i));
  LLVMBasicBlockRef otherwise = LLVMGetSwitchDefaultDest(choice);
  while (tests_range(otherwise, value)) {
    choice = LLVMGetBasicBlockTerminator(otherwise);
    lead_to(self, branch, choice, LLVMGetSuccessor(choice, 0));
    otherwise = LLVMGetSuccessor(choice, 1);
  }
  lead_to(self, branch, choice, otherwise);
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

///   while (a && b)
///
/// Clang works out such a condition as a phi, and only then branches. This
/// returns the end of the one operand that can make the condition have
/// `outcome`, if any.
static uint32_t only_way_to(const struct cutter *self, LLVMValueRef condition,
                            bool outcome) {
  uint32_t first = EP_NONE;
  LLVMValueRef operand = NULL;
  for (unsigned i = 0;
       LLVMIsAPHINode(condition) && i < LLVMCountIncoming(condition); ++i) {
    LLVMValueRef value = LLVMGetIncomingValue(condition, i);
    if (LLVMIsAConstantInt(value) && LLVMIsNull(value) == outcome)
      continue;
    if (LLVMIsAConstant(value) || (operand && value != operand))
      return EP_NONE;
    // It comes in a second time, by way of its counter.
    operand = value;
    uint32_t end =
        self->exits[number_of(self, LLVMGetIncomingBlock(condition, i))];
    first = end < first ? end : first;
  }
  return first;
}

static void follow_branch(struct cutter *self, LLVMValueRef branch) {
  uint32_t from = newest(self);
  LLVMValueRef jump = LLVMIsConditional(branch) ? jump_past(branch) : branch;
  if (!jump) {
    for (unsigned i = 0; i < 2; ++i) {
      lead_to(self, from, branch, LLVMGetSuccessor(branch, i));
      ep_stretch_at(self->graph, newest(self))->only_after =
          only_way_to(self, LLVMGetCondition(branch), !i);
    }
    return;
  }
  // The arms have not been looked at. If a flag chooses, they only end a
  // lifetime.
  if (jump != branch && !ep_loads_flag(LLVMGetCondition(branch)))
    ep_stretch_at(self->graph, from)->is_quiet = false;
  lead_to(self, EP_NONE, jump, LLVMGetSuccessor(jump, 0));
}

static bool never_returns(LLVMValueRef call) {
  return LLVMIsAUnreachableInst(
      LLVMIsATerminatorInst(call)
          ? LLVMGetFirstInstruction(LLVMGetSuccessor(call, 0))
          : LLVMGetNextInstruction(call));
}

static void follow(struct cutter *self, LLVMValueRef terminator) {
  self->exits[number_of(self, LLVMGetInstructionParent(terminator))] =
      newest(self);
  self->destination = ep_destination_after(&self->cleanups,
                                           LLVMGetInstructionParent(terminator),
                                           self->site.destination);
  LLVMBasicBlockRef next = ep_resolve_cleanup(terminator, self->destination);
  if (next) {
    lead_to(self, EP_NONE, terminator, next);
  } else if (LLVMIsASwitchInst(terminator)) {
    follow_switch(self, terminator);
  } else if (LLVMIsABranchInst(terminator)) {
    follow_branch(self, terminator);
  } else if (LLVMIsAReturnInst(terminator) ||
             LLVMIsAIndirectBrInst(terminator)) {
    ep_stretch_at(self->graph, newest(self))->is_way_out = true;
    add_side_edges(self, terminator, 0);
  } else if (LLVMGetNumSuccessors(terminator)) {
    add_side_edges(self, terminator, 1);
    if (ep_is_barrier(terminator)) {
      if (never_returns(terminator))
        return;
      go_on(self, EP_AFTER_CALL, terminator);
      newest_site(self)->target = LLVMGetSuccessor(terminator, 0);
    }
    lead_to(self, EP_NONE, terminator, LLVMGetSuccessor(terminator, 0));
  }
}

static bool is_own_increment(const struct cutter *self, LLVMValueRef it) {
  return ep_is_increment(it) &&
         LLVMGetOperand(it, EP_NAME_OPERAND) == self->counters &&
         ep_constant_operand(it, EP_INDEX_OPERAND) < self->graph->counter_count;
}

static void count_newest(const struct cutter *self, LLVMValueRef increment) {
  struct ep_stretch *it = ep_stretch_at(self->graph, newest(self));
  it->kind = EP_COUNTED;
  it->counter = (uint32_t)ep_constant_operand(increment, EP_INDEX_OPERAND);
}

/// A ?: of two constants has no branch, and steps its counter by 0 or 1.
static void add_select(struct cutter *self, LLVMValueRef increment) {
  uint32_t branch = newest(self);
  start(self, EP_EDGE, branch, increment);
  count_newest(self, increment);
  ep_stretch_at(self->graph, newest(self))->next = branch + 3;
  start(self, EP_EDGE, branch, increment);
  newest_site(self)->unless = LLVMGetOperand(increment, EP_STEP_OPERAND);
  go_on(self, EP_JOINED, increment);
}

static void add_increment(struct cutter *self, LLVMValueRef increment) {
  if (LLVMGetNumArgOperands(increment) > EP_STEP_OPERAND) {
    add_select(self, increment);
    return;
  }
  const struct ep_stretch *it = ep_stretch_at(self->graph, newest(self));
  if (it->kind != EP_JOINED || newest_site(self)->first)
    go_on(self, EP_JOINED, increment);
  count_newest(self, increment);
}

static void cut_visit(struct cutter *self, uint32_t visit) {
  LLVMValueRef it = self->visits.items[visit].first;
  self->site = (struct ep_site){
      .destination = self->visits.items[visit].destination,
      .holder = self->cleanups
                    .holders[number_of(self, LLVMGetInstructionParent(it))]};
  start(self, EP_JOINED, EP_NONE, it);
  self->visits.items[visit].entry = newest(self);
  for (;; it = LLVMGetNextInstruction(it)) {
    if (is_own_increment(self, it)) {
      add_increment(self, it);
      continue;
    }
    struct ep_site *site = newest_site(self);
    site->first = site->first ? site->first : it;
    site->last = it;
    ep_stretch_at(self->graph, newest(self))->is_quiet &= ep_is_quiet(it);
    if (LLVMIsATerminatorInst(it))
      break;
    if (!ep_is_barrier(it))
      continue;
    if (never_returns(it))
      return;
    go_on(self, EP_AFTER_CALL, LLVMGetNextInstruction(it));
  }
  follow(self, it);
}

/// Null if no handler or label begins in the block.
static LLVMValueRef start_of_handler(const struct cutter *self,
                                     LLVMBasicBlockRef block) {
  LLVMValueRef it = LLVMGetFirstInstruction(block);
  while (it && !is_own_increment(self, it))
    it = LLVMGetNextInstruction(it);
  // Clang has no counter for Windows' __except.
  LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
  return !it && use && LLVMIsACatchReturnInst(LLVMGetUser(use))
             ? ep_first_after_phis(block)
             : it;
}

static void cut_blocks(struct cutter *self, LLVMValueRef function) {
  ep_values order = ep_order_blocks(function, &self->blocks);
  for (size_t i = 0; i < order.count; ++i) {
    LLVMBasicBlockRef block = LLVMValueAsBasicBlock(order.items[i]);
    const uint32_t *latest = &self->latest_visits[number_of(self, block)];
    LLVMValueRef first = !i                   ? LLVMGetFirstInstruction(block)
                         : *latest == EP_NONE ? start_of_handler(self, block)
                                              : NULL;
    if (first)
      visit_of(self, first, NULL);
    for (uint32_t it = *latest; it != EP_NONE;
         it = self->visits.items[it].other)
      cut_visit(self, it);
  }
  free((void *)order.items);
  // A loop may be entered in its middle, and only then come to its start.
  for (uint32_t i = 0; i < self->visits.count; ++i)
    if (self->visits.items[i].entry == EP_NONE)
      cut_visit(self, i);
}

/// A block that only side edges lead to becomes one empty stretch.
static void connect_side_edges(struct cutter *self) {
  uint32_t *entries = ep_nones(self->blocks.count);
  for (size_t i = 0; i < self->visits.count; ++i) {
    struct visit it = self->visits.items[i];
    entries[number_of(self, LLVMGetInstructionParent(it.first))] = it.entry;
  }
  for (size_t i = 0; i < self->side_edges.count; ++i) {
    struct side_edge edge = self->side_edges.items[i];
    uint32_t *entry = &entries[number_of(self, edge.to)];
    if (*entry == EP_NONE) {
      start(self, EP_JOINED, EP_NONE, NULL);
      *entry = newest(self);
      add_side_edges(self, LLVMGetBasicBlockTerminator(edge.to), 0);
    }
    EP_APPEND(self->graph->side_edges,
              (struct ep_side_edge){edge.from, *entry});
  }
  free(entries);
}

struct ep_stretches ep_cut_into_stretches(LLVMValueRef increment) {
  LLVMValueRef function = ep_function_of(increment);
  struct cutter self = {.counters = LLVMGetOperand(increment, EP_NAME_OPERAND),
                        .blocks = ep_blocks_of(function)};
  self.graph = &self.result.graph;
  self.graph->counter_count =
      (uint32_t)ep_constant_operand(increment, EP_TOTAL_OPERAND);
  ep_number(&self.blocks);
  self.cleanups = ep_find_cleanups(&self.blocks);
  self.result.cleanup_slot = self.cleanups.slot;
  self.latest_visits = ep_nones(self.blocks.count);
  self.exits = ep_nones(self.blocks.count);

  cut_blocks(&self, function);
  for (size_t i = 0; i < self.jumps.count; ++i)
    ep_stretch_at(self.graph, self.jumps.items[i].from)->next =
        self.visits.items[self.jumps.items[i].to].entry;
  connect_side_edges(&self);
  ep_finish_graph(self.graph);

  free((void *)self.blocks.items);
  free((void *)self.cleanups.holders);
  free(self.visits.items);
  free(self.latest_visits);
  free(self.exits);
  free(self.visit_table.slots);
  free(self.jumps.items);
  free(self.side_edges.items);
  return self.result;
}

void ep_free_stretches(struct ep_stretches *stretches) {
  ep_free_graph(&stretches->graph);
  free(stretches->sites.items);
}

bool ep_loads_flag(LLVMValueRef value) {
  // The user's own bools are bytes in memory.
  return LLVMIsALoadInst(value) &&
         LLVMIsAAllocaInst(LLVMGetOperand(value, 0)) &&
         LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind &&
         LLVMGetIntTypeWidth(LLVMTypeOf(value)) == 1;
}
