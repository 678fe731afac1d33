#include "branches.h"

#include <llvm-c/Core.h>

static uint32_t edge_to(const struct ep_graph *graph, uint32_t counted) {
  if (counted == EP_NONE || ep_stretch_at(graph, counted)->branch != EP_NONE)
    return counted;
  uint32_t source = ep_only_source(graph, counted);
  return source != EP_NONE && ep_stretch_at(graph, source)->branch != EP_NONE
             ? source
             : EP_NONE;
}

static bool leaves_switch(const struct ep_function *function, uint32_t edge) {
  return edge != EP_NONE && function->stretches.sites.items[edge].target &&
         LLVMIsASwitchInst(
             function->stretches.sites
                 .items[ep_stretch_at(function->graph, edge)->branch]
                 .last);
}

/// A switch with no default has a branch region for whether any case matches.
/// Given the sum of the cases, this finds the edge for when none does.
static uint32_t missing_default(const struct ep_function *function,
                                struct ep_count cases) {
  const struct ep_graph *graph = function->graph;
  while (ep_is_expression(cases))
    cases = function->mapping->expressions.items[cases.index].right;
  uint32_t edge = edge_to(graph, ep_counted_by(graph, cases));
  if (!leaves_switch(function, edge))
    return EP_NONE;
  uint32_t branch = ep_stretch_at(graph, edge)->branch;
  return branch + ep_stretch_at(graph, branch)->edge_count;
}

struct ep_branch_edges ep_find_branch_edges(const struct ep_function *function,
                                            uint32_t region) {
  const struct ep_graph *graph = function->graph;
  const struct ep_region *it = &function->mapping->regions.items[region];
  struct ep_count yes = it->count, no = it->false_count;
  // A loop is left as often as it is entered, so both sides can be counters.
  // The condition's own is then the later one. With no counter, it is a sum of
  // cases.
  bool other_is_true = no.kind == EP_COUNTER
                           ? yes.kind != EP_COUNTER || yes.index < no.index
                           : yes.kind == EP_SUBTRACT;
  struct ep_branch_edges edges = {other_is_true ? no : yes,
                                  other_is_true ? yes : no,
                                  other_is_true,
                                  EP_NONE,
                                  EP_NONE,
                                  EP_NONE};
  if (!ep_is_branch(it))
    return edges;
  if (edges.own_count.kind == EP_ADD && edges.other_count.kind == EP_SUBTRACT)
    edges.other_edge = missing_default(function, edges.own_count);
  edges.counted = ep_counted_by(graph, edges.own_count);
  edges.counted_edge = edge_to(graph, edges.counted);
  if (edges.counted_edge != EP_NONE && edges.other_count.kind != EP_ZERO) {
    uint32_t branch = ep_stretch_at(graph, edges.counted_edge)->branch;
    if (ep_stretch_at(graph, branch)->edge_count == 2)
      edges.other_edge =
          edges.counted_edge == branch + 1 ? branch + 2 : branch + 1;
  }
  return edges;
}

/// The last edge on the way to a stretch that only edges and jumps lead to.
static uint32_t last_edge_before(const struct ep_graph *graph, uint32_t it) {
  while (ep_stretch_at(graph, it)->branch == EP_NONE) {
    uint32_t source = ep_stretch_at(graph, it)->last_source;
    if (source >= it || ep_stretch_at(graph, source)->has_code)
      return EP_NONE;
    it = source;
  }
  return it;
}

struct ep_position ep_position_of_condition(struct ep_function *function,
                                            uint32_t region) {
  struct ep_branch_edges edges = ep_find_branch_edges(function, region);
  uint32_t edge =
      edges.other_edge != EP_NONE ? edges.other_edge : edges.counted_edge;
  if (edge == EP_NONE && edges.counted != EP_NONE &&
      edges.other_count.kind != EP_ZERO)
    edge = last_edge_before(function->graph, edges.counted);
  // The branch of a case is at the case, which has no code.
  if (edge == EP_NONE ||
      (edge == edges.counted_edge && leaves_switch(function, edge)))
    return (struct ep_position){0};
  // The test itself may have the position of the statement around it.
  LLVMValueRef test = function->stretches.sites.items[edge].instruction;
  LLVMValueRef value =
      LLVMIsATerminatorInst(test) ? LLVMGetOperand(test, 0) : NULL;
  if (LLVMIsAICmpInst(value) && LLVMIsAInstruction(LLVMGetOperand(value, 0)))
    value = LLVMGetOperand(value, 0);
  struct ep_place place = {.source = EP_NONE};
  if (LLVMIsAInstruction(value))
    place = ep_locate(&function->locator, value);
  if (place.source == EP_NONE)
    place = ep_locate(&function->locator, test);
  return place.source == function->locator.source ? place.position
                                                  : (struct ep_position){0};
}

struct measurer {
  const struct ep_function *function;
  bool *is_claimed; ///< For each stretch, whether it is a side of a condition.
};

///   if (a ? b : c)      or, before LLVM 18,      if (p && !(a && b))
///
/// Such a condition is several branches. Its other side is the sum of their
/// ways to where that side begins, without those of an earlier condition such
/// as `p`. Returns a zero if the code has no such shape.
static struct ep_count count_several_edges(const struct measurer *self,
                                           uint32_t counted) {
  const struct ep_graph *graph = self->function->graph;
  struct ep_count sum = {0};
  uint32_t it = last_edge_before(graph, counted);
  uint32_t branch = it == EP_NONE ? EP_NONE : ep_stretch_at(graph, it)->branch;
  if (branch == EP_NONE || ep_stretch_at(graph, branch)->edge_count != 2 ||
      self->is_claimed[branch + 1] || self->is_claimed[branch + 2])
    return sum;
  // All the code of a condition comes before that of either side.
  it = it == branch + 1 ? branch + 2 : branch + 1;
  while (it < counted && ep_stretch_at(graph, it)->next > it)
    it = ep_stretch_at(graph, it)->next;
  if (it == EP_NONE || it == counted)
    return sum;
  if (it < counted) // It goes back to the start of a loop.
    return self->function->sums.of_stretches[it];
  EP_FOR_EACH_SOURCE (source, graph, it)
    if (source < counted && !self->is_claimed[source])
      sum = ep_add(&self->function->sums, sum,
                   self->function->sums.of_stretches[source]);
  return sum;
}

/// Marks the sides of a condition, up to where they join others.
static void claim(const struct measurer *self, uint32_t stretch) {
  const struct ep_graph *graph = self->function->graph;
  while (stretch != EP_NONE && !self->is_claimed[stretch]) {
    self->is_claimed[stretch] = true;
    const struct ep_stretch *it = ep_stretch_at(graph, stretch);
    stretch = !it->has_code && it->next != EP_NONE &&
                      ep_only_source(graph, it->next) == stretch
                  ? it->next
                  : EP_NONE;
  }
}

/// Returns a zero if the condition has no branch in the code.
static struct ep_count count_other_side(const struct measurer *self,
                                        struct ep_branch_edges edges) {
  const struct ep_function *function = self->function;
  uint64_t simulated = ep_simulated(function, edges.other_count);
  // When clang folds a switch, a case's counter may directly follow an edge of
  // some other branch, whose other edge has a counter too.
  if (edges.other_edge != EP_NONE &&
      function->simulation.of_stretches[edges.other_edge] != simulated &&
      ep_stretch_at(function->graph, edges.other_edge)->kind == EP_COUNTED &&
      !leaves_switch(function, edges.other_edge))
    return (struct ep_count){0};
  if (edges.other_edge != EP_NONE)
    return function->sums.of_stretches[edges.other_edge];
  if (edges.counted_edge != EP_NONE)
    return ep_sum_of_other_edges(&function->sums, edges.counted_edge);
  return edges.counted != EP_NONE && simulated
             ? count_several_edges(self, edges.counted)
             : (struct ep_count){0};
}

/// Returns false if the region has to keep clang's counts.
static bool measure(const struct measurer *self, uint32_t index) {
  const struct ep_function *function = self->function;
  struct ep_region *region = &function->mapping->regions.items[index];
  struct ep_branch_edges edges = ep_find_branch_edges(function, index);
  struct ep_count own = edges.own_count, other = {0};
  if (own.kind == EP_COUNTER && own.index < function->graph->counter_count &&
      function->graph->counted[own.index] == EP_SEVERAL &&
      edges.other_count.kind != EP_ZERO)
    return false;

  if (edges.other_count.kind != EP_ZERO)
    other = count_other_side(self, edges);
  // From LLVM 20 on, a case has only one side.
  bool is_case =
      !edges.other_is_true && leaves_switch(function, edges.counted_edge);
  if (other.kind == EP_ZERO && !is_case)
    own = other;
  else if (ep_is_expression(own))
    own = ep_sum_of_other_edges(&function->sums, edges.other_edge);
  claim(self, edges.counted_edge);
  claim(self, edges.other_edge);
  // Before LLVM 20, a switch is true if no case matches, and later if one does.
  // Builds of both must add up.
  bool other_is_true = edges.other_is_true &&
                       !leaves_switch(function, edges.counted_edge) &&
                       !leaves_switch(function, edges.other_edge);
  region->count = other_is_true ? other : own;
  region->false_count = other_is_true ? own : other;
  return true;
}

size_t ep_measure_branches(const struct ep_function *function) {
  struct measurer self = {
      function, ep_allocate(ep_stretch_count(function->graph), sizeof(bool))};
  size_t derived = 0;
  for (size_t i = 0; i < function->region_order.count; ++i) {
    uint32_t region = function->region_order.items[i].region;
    if (ep_is_branch(&function->mapping->regions.items[region]))
      derived += !measure(&self, region);
  }
  free(self.is_claimed);
  return derived;
}
