#include "graph.h"

#include "calls.h"
#include "ir/cxx_api.h"
#include "ir/edit.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>

struct builder {
  struct ep_graph *graph;
  struct ep_paths paths;
  uint32_t *entries;   ///< For each visit, its first stretch.
  uint32_t *sources;   ///< For each edge of the paths, the stretch it ends.
  struct ep_site site; ///< What all the sites of the visit at hand share.
  bool is_usual, can_unwind;
  int live_locals; ///< Those whose lifetime has been marked as begun, and not
                   ///< as ended.
  /// Before a coroutine's body starts, its parameters are copied at the
  /// position of its first co_await.
  bool is_in_prologue;
};

static struct ep_stretch *at(const struct builder *self, uint32_t stretch) {
  return &self->graph->stretches.items[stretch];
}

static uint32_t newest(const struct builder *self) {
  return (uint32_t)self->graph->stretches.count - 1;
}

static uint32_t anchor_count(const struct builder *self) {
  return (uint32_t)self->graph->anchors.firm.all.count;
}

static struct ep_stretch *start(const struct builder *self,
                                enum ep_stretch_kind kind,
                                LLVMValueRef instruction) {
  struct ep_stretch stretch = {.kind = kind,
                               .site = self->site,
                               .next = EP_NONE,
                               .branch = EP_NONE,
                               .last_source = EP_NONE,
                               .twin = EP_NONE,
                               .is_quiet = true,
                               .has_pending_cleanups =
                                   self->can_unwind || self->live_locals > 0,
                               .first_anchor = anchor_count(self)};
  stretch.site.instruction = instruction;
  EP_APPEND(self->graph->stretches, stretch);
  return at(self, newest(self));
}

/// Ends the newest stretch with `last`, and starts the one that follows it.
static struct ep_stretch *go_on(const struct builder *self, LLVMValueRef last,
                                enum ep_stretch_kind kind,
                                LLVMValueRef instruction) {
  at(self, newest(self))->last = last;
  at(self, newest(self))->next = newest(self) + 1;
  return start(self, kind, instruction);
}

static struct ep_stretch *start_edge(const struct builder *self,
                                     uint32_t branch, LLVMValueRef place) {
  ++at(self, branch)->edge_count;
  struct ep_stretch *edge = start(self, EP_EDGE, place);
  edge->branch = branch;
  return edge;
}

static void count_newest(struct builder *self, LLVMValueRef increment) {
  uint32_t counter = (uint32_t)ep_constant_operand(increment, EP_INDEX_OPERAND);
  if (counter >= self->graph->counter_count ||
      self->graph->counted[counter] != EP_NONE) {
    self->is_usual = false;
    return;
  }
  self->graph->counted[counter] = newest(self);
  at(self, newest(self))->kind = EP_COUNTED;
  at(self, newest(self))->counter = counter;
}

/// A ?: of two constants has no branch, and steps its counter by 0 or 1.
static void add_select(struct builder *self, LLVMValueRef increment) {
  uint32_t branch = newest(self);
  at(self, branch)->last = increment;
  start_edge(self, branch, increment)->next = branch + 3;
  count_newest(self, increment);
  start_edge(self, branch, increment)->site.unless =
      LLVMGetOperand(increment, EP_STEP_OPERAND);
  go_on(self, NULL, EP_JOINED, increment);
}

static void add_increment(struct builder *self, LLVMValueRef increment) {
  if (LLVMGetNumArgOperands(increment) > EP_STEP_OPERAND) {
    add_select(self, increment);
    return;
  }
  const struct ep_stretch *current = at(self, newest(self));
  if (current->kind != EP_JOINED || current->first_anchor < anchor_count(self))
    go_on(self, increment, EP_JOINED, increment);
  count_newest(self, increment);
}

static bool never_returns(LLVMValueRef call) {
  return LLVMIsAUnreachableInst(
      LLVMIsATerminatorInst(call)
          ? LLVMGetFirstInstruction(LLVMGetSuccessor(call, 0))
          : LLVMGetNextInstruction(call));
}

static void add_edges(const struct builder *self, struct ep_visit visit,
                      LLVMValueRef terminator) {
  uint32_t last = newest(self);
  at(self, last)->last = terminator;
  // The arms of an if-else that is stepped over have not been looked at. One
  // that tests a flag only ends a lifetime.
  if (!visit.branches && LLVMIsABranchInst(terminator) &&
      LLVMIsConditional(terminator) &&
      !ep_loads_flag(LLVMGetCondition(terminator)))
    at(self, last)->is_quiet = false;
  for (uint32_t i = visit.first_edge; i < visit.first_edge + visit.edge_count;
       ++i) {
    struct ep_edge edge = self->paths.edges.items[i];
    if (visit.branches)
      start_edge(self, last, edge.terminator)->site.target = edge.target;
    else if (ep_is_barrier(terminator))
      go_on(self, terminator, EP_AFTER_CALL, terminator)->site.target =
          edge.target;
    self->sources[i] = newest(self);
  }
}

/// Whether the block destroys an object that only some paths have made. It has
/// the position of the whole statement, but does not run as often.
static bool is_conditional_cleanup(LLVMBasicBlockRef block) {
  LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
  LLVMValueRef branch = use ? LLVMIsABranchInst(LLVMGetUser(use)) : NULL;
  return branch && !LLVMGetNextUse(use) && LLVMIsConditional(branch) &&
         ep_loads_flag(LLVMGetCondition(branch));
}

static void note_intrinsic(struct builder *self, LLVMValueRef call) {
  if (ep_calls_intrinsic(call, "llvm.lifetime.start"))
    ++self->live_locals;
  else if (ep_calls_intrinsic(call, "llvm.lifetime.end"))
    --self->live_locals;
  else if (ep_calls_intrinsic(call, "llvm.coro.id"))
    self->is_in_prologue = true;
  else if (ep_calls_intrinsic(call, "llvm.coro.suspend"))
    self->is_in_prologue = false;
}

static void add_visit(struct builder *self, struct ep_visit visit) {
  struct ep_anchors *anchors = &self->graph->anchors;
  bool is_conditional =
      is_conditional_cleanup(LLVMGetInstructionParent(visit.first));
  LLVMValueRef it = visit.first;
  for (start(self, EP_JOINED, it);; it = LLVMGetNextInstruction(it)) {
    if (LLVMIsAIntrinsicInst(it))
      note_intrinsic(self, it);
    ep_add_anchor(anchors, it,
                  (struct ep_anchor){ep_position_of(anchors, it), newest(self),
                                     is_conditional || self->is_in_prologue});

    at(self, newest(self))->is_quiet &= ep_is_quiet(it);
    bool is_barrier = ep_is_barrier(it);
    if (is_barrier && never_returns(it)) {
      at(self, newest(self))->last = it;
      return;
    }
    if (LLVMIsATerminatorInst(it)) {
      add_edges(self, visit, it);
      return;
    }
    if (is_barrier)
      go_on(self, it, EP_AFTER_CALL, LLVMGetNextInstruction(it));
    else if (ep_is_increment(it))
      add_increment(self, it);
  }
}

static void add_block(struct builder *self, LLVMValueRef block) {
  size_t number = ep_number_of(&self->paths.blocks, block);
  self->site.holder = self->paths.cleanups.holders[number];
  uint32_t twins = EP_NONE;
  int live_locals = self->live_locals;
  for (uint32_t it = self->paths.first_visits[number]; it != EP_NONE;
       it = self->paths.visits.items[it].other) {
    uint32_t entry = self->entries[it] = (uint32_t)self->graph->stretches.count;
    self->site.destination = self->paths.visits.items[it].destination;
    self->live_locals = live_locals;
    add_visit(self, self->paths.visits.items[it]);
    for (uint32_t i = entry; twins < entry && i <= newest(self); ++i)
      at(self, twins++)->twin = i;
    twins = entry;
  }
}

static void connect(const struct builder *self) {
  for (size_t i = 0; i < self->paths.edges.count; ++i) {
    if (self->sources[i] == EP_NONE)
      continue;
    struct ep_edge edge = self->paths.edges.items[i];
    struct ep_stretch *source = at(self, self->sources[i]);
    source->next = self->entries[edge.visit];
    const struct ep_stretch *target = at(self, source->next);
    if (source->kind == EP_EDGE && target->kind == EP_COUNTED &&
        ep_is_only_way_in(edge.terminator, edge.target)) {
      source->kind = EP_COUNTED;
      source->counter = target->counter;
    }
  }
  for (uint32_t i = 0; i <= newest(self); ++i) {
    if (at(self, i)->next == EP_NONE)
      continue;
    struct ep_stretch *next = at(self, at(self, i)->next);
    at(self, i)->earlier_source = next->last_source;
    next->last_source = i;
  }
}

static bool has_code_after(const struct builder *self, uint32_t stretch,
                           uint32_t line) {
  const struct ep_anchor *anchors = self->graph->anchors.firm.all.items;
  for (uint32_t i = at(self, stretch)->first_anchor;
       ep_has_anchor(self->graph, stretch, i); ++i)
    if (anchors[i].position.line > line)
      return true;
  return false;
}

/// Whether the function returns after the call that ends `stretch`, with no
/// code of a later line in between.
static bool ends_in_tail_call(const struct builder *self, uint32_t stretch) {
  uint32_t line =
      ep_position_of(&self->graph->anchors, at(self, stretch)->last).line;
  for (uint32_t it = stretch + 1; !has_code_after(self, it, line);) {
    uint32_t next = at(self, it)->next;
    if (next == EP_NONE || next < it || at(self, next)->kind != EP_JOINED)
      return LLVMIsAReturnInst(at(self, it)->last);
    it = next;
  }
  return false;
}

/// A counter after a tail call would have each round of a recursion keep its
/// frame, until the stack overflows.
static void spare_tail_calls(const struct builder *self,
                             const struct ep_cycles *tail_cycles) {
  for (uint32_t i = 0; i < newest(self); ++i)
    if (at(self, i + 1)->kind == EP_AFTER_CALL &&
        ep_may_need_to_jump(at(self, i)->last, tail_cycles) &&
        ends_in_tail_call(self, i))
      at(self, i + 1)->kind = EP_JOINED;
}

static uint32_t line_shift(LLVMValueRef function, uint32_t body_line) {
  // What OpenMP has outlined is said to start at its pragma.
  size_t length;
  const char *name = LLVMGetValueName2(function, &length);
  if (strstr(name, ".omp_") || ep_starts_with(name, "__omp_"))
    return 0;
  return body_line - ep_line_of_body(LLVMGetSubprogram(function));
}

bool ep_build_graph(LLVMValueRef function, uint32_t counter_count,
                    uint32_t body_line, const struct ep_cycles *tail_cycles,
                    struct ep_graph *graph) {
  *graph = (struct ep_graph){
      .anchors.file = LLVMDIScopeGetFile(LLVMGetSubprogram(function)),
      .anchors.line_shift = line_shift(function, body_line),
      .counter_count = counter_count,
      .counted = ep_nones(counter_count)};
  struct builder self = {.graph = graph,
                         .is_usual = true,
                         .can_unwind = LLVMHasPersonalityFn(function)};
  ep_find_paths(function, &self.paths);
  self.entries = ep_nones(self.paths.visits.count);
  self.sources = ep_nones(self.paths.edges.count);
  for (size_t i = 0; i < self.paths.order.count; ++i)
    add_block(&self, self.paths.order.items[i]);
  connect(&self);
  spare_tail_calls(&self, tail_cycles);
  ep_index_anchors(&graph->anchors);
  free(self.entries);
  free(self.sources);
  ep_free_paths(&self.paths);
  return self.is_usual;
}

void ep_free_graph(struct ep_graph *graph) {
  free(graph->stretches.items);
  free(graph->counted);
  ep_free_anchors(&graph->anchors);
}

bool ep_is_way_out(const struct ep_stretch *stretch) {
  return LLVMIsAReturnInst(stretch->last) ||
         LLVMIsAIndirectBrInst(stretch->last);
}
