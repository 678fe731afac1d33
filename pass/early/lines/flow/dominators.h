// One stretch dominates another if every way from the entry to the second
// passes through the first. Each stretch dominates itself.

#ifndef EVERPROF_FLOW_DOMINATORS_H
#define EVERPROF_FLOW_DOMINATORS_H

#include "graph.h"

/// A stretch's place in the dominator tree.
struct ep_dominance {
  uint32_t parent; ///< EP_NONE for the entry, and for what is never reached.
  /// Stretches are ranked so that this one dominates those from its own rank up
  /// to `end`.
  uint32_t rank, end;
};

/// Returns an entry for each stretch, which the caller frees.
struct ep_dominance *ep_find_dominators(const struct ep_graph *graph);

static inline bool ep_dominates(struct ep_dominance a, struct ep_dominance b) {
  return a.rank <= b.rank && b.rank < a.end;
}

#endif
