#include "ties.h"

#include <llvm-c/Core.h>

static uint32_t edge_to(const struct ep_graph *graph, uint32_t counted) {
  if (counted == EP_NONE)
    return EP_NONE;
  const struct ep_stretch *stretches = graph->stretches.items;
  if (stretches[counted].branch != EP_NONE)
    return counted;
  uint32_t source = stretches[counted].last_source;
  return source != EP_NONE && stretches[source].branch != EP_NONE &&
                 stretches[source].kind == EP_COUNTED
             ? source
             : EP_NONE;
}

/// A switch with no default has a branch region for whether any case matches.
/// Given the sum of the cases, this finds the edge for when none does.
static uint32_t missing_default(const struct ep_graph *graph,
                                const struct ep_mapping *mapping,
                                struct ep_count cases) {
  uint32_t edge =
      edge_to(graph, ep_counted_by(graph, ep_last_term(mapping, cases)));
  if (edge == EP_NONE)
    return EP_NONE;
  uint32_t branch = graph->stretches.items[edge].branch;
  const struct ep_stretch *choice = &graph->stretches.items[branch];
  return LLVMIsASwitchInst(choice->last) ? branch + choice->edge_count
                                         : EP_NONE;
}

struct ep_tie ep_tie(const struct ep_graph *graph,
                     const struct ep_region *region,
                     const struct ep_mapping *mapping) {
  struct ep_tie tie = {EP_NONE, EP_NONE, EP_NONE, true, region->count};
  if (!ep_is_branch(region))
    return tie;
  // A loop is left as often as it is entered, so both sides can be counters.
  // The condition's own is then the later one.
  struct ep_count yes = region->count, no = region->false_count;
  tie.other_is_true =
      no.kind == EP_COUNTER && (yes.kind != EP_COUNTER || yes.index < no.index);
  struct ep_count own = tie.other_is_true ? no : yes;
  tie.other_count = tie.other_is_true ? yes : no;
  if (own.kind != EP_COUNTER) {
    // Which side has the sum depends on the version of clang.
    tie.other_is_true = yes.kind == EP_SUBTRACT;
    tie.other_count = tie.other_is_true ? yes : no;
    own = tie.other_is_true ? no : yes;
    if (own.kind == EP_ADD && tie.other_count.kind == EP_SUBTRACT)
      tie.other_edge = missing_default(graph, mapping, own);
    return tie;
  }
  if (tie.other_count.kind == EP_ZERO)
    return tie;

  tie.counted = ep_counted_by(graph, own);
  tie.counted_edge = edge_to(graph, tie.counted);
  if (tie.counted_edge != EP_NONE) {
    uint32_t branch = graph->stretches.items[tie.counted_edge].branch;
    if (graph->stretches.items[branch].edge_count == 2)
      tie.other_edge = tie.counted_edge == branch + 1 ? branch + 2 : branch + 1;
  }
  return tie;
}
