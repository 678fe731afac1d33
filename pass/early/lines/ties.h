// Ties a branch region to the code. Clang counts one side of every condition,
// and that counter shows which branch is meant.

#ifndef EVERPROF_TIES_H
#define EVERPROF_TIES_H

#include "graph.h"

/// The stretches are EP_NONE where there is no such thing, as for a condition
/// that clang has folded, and for any other kind of region.
struct ep_tie {
  uint32_t counted;      ///< Where the side that clang counts begins.
  uint32_t counted_edge; ///< The edge to there, if the condition is one branch.
  uint32_t other_edge;   ///< The other side, if that is one edge.
  bool other_is_true;
  struct ep_count other_count;
};

struct ep_tie ep_tie(const struct ep_graph *graph,
                     const struct ep_region *region,
                     const struct ep_mapping *mapping);

static inline struct ep_count ep_last_term(const struct ep_mapping *mapping,
                                           struct ep_count count) {
  while (ep_is_expression(count))
    count = mapping->expressions.items[count.index].right;
  return count;
}

#endif
