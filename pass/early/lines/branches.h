// Ties each branch region to the code, and measures both of its sides. Clang
// counts one side of every condition, and that counter shows which branch is
// meant. A region is an index into the function's mapping.

#ifndef EVERPROF_LINES_BRANCHES_H
#define EVERPROF_LINES_BRANCHES_H

#include "function.h"

/// The stretches are EP_NONE where there is no such thing, as for a condition
/// that clang has folded, and for any other kind of region.
struct ep_branch_edges {
  struct ep_count own_count, other_count; ///< Clang counts the first side.
  bool other_is_true;
  uint32_t counted;      ///< Where the side that clang counts begins.
  uint32_t counted_edge; ///< The edge to there, if the condition is one branch.
  uint32_t other_edge;   ///< The other side, if that is one edge.
};

struct ep_branch_edges ep_find_branch_edges(const struct ep_function *function,
                                            uint32_t region);

/// Where in the function's own file the condition is, or zeros.
struct ep_position ep_position_of_condition(struct ep_function *function,
                                            uint32_t region);

/// Replaces the counts of each branch region by sums. One that has no branch in
/// the code gets zeros, which takes it out of all reports. Returns how many
/// keep clang's subtraction.
size_t ep_measure_branches(const struct ep_function *function);

#endif
