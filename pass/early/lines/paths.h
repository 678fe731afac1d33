// The paths through a function that its source describes. They differ from its
// IR's in these ways:
//
// - Unwinding, suspending and the destruction of a coroutine are not followed.
//   A handler or a label that only they lead to is a start of its own.
// - A block of shared cleanups is passed through once for each destination.
// - A switch includes the comparisons for its large case ranges.
// - An if-else that clang adds for its own ends, and that calls nothing, is
//   stepped over. There are more of them with optimisation than without.

#ifndef EVERPROF_PATHS_H
#define EVERPROF_PATHS_H

#include "cleanups.h"

struct ep_edge {
  LLVMValueRef terminator;
  LLVMBasicBlockRef target;
  uint32_t visit; ///< Of the target.
};

/// One way to pass through a block.
struct ep_visit {
  LLVMValueRef first;       ///< Its first instruction that matters.
  LLVMValueRef destination; ///< On the way in: see cleanups.h.
  uint32_t other;           ///< Another visit of the block, or EP_NONE.
  uint32_t first_edge, edge_count;
  bool branches; ///< Its edges are not all taken as often as it is.
};

struct ep_paths {
  ep_values blocks; ///< Numbered.
  ep_values order;  ///< See order.h.
  struct ep_cleanups cleanups;
  uint32_t *first_visits; ///< For each block, or EP_NONE.
  EP_LIST(struct ep_visit) visits;
  EP_LIST(struct ep_edge) edges; ///< No two of a visit have the same target.
};

void ep_find_paths(LLVMValueRef function, struct ep_paths *paths);
void ep_free_paths(struct ep_paths *paths);

#endif
