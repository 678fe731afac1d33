// Clang leaves out the counter that follows a try in which nothing can throw,
// but its mapping still uses it:
//
//   try { ++x; }        c0
//   catch (...) {}      c2          ; left out, and rightly 0
//   if (y)              c1          ; left out, though it runs
//     f();              c3
//   else
//     g();              c1 - c3
//
// Such a counter is lost. If it were taken for 0, as those of dead code are, no
// region from there on would have the label of its stretch. It can be worked
// out from a count that adds it, if that count's stretch is known in another
// way.

#ifndef EVERPROF_LOST_COUNTERS_H
#define EVERPROF_LOST_COUNTERS_H

#include "graph.h"
#include "outline.h"

/// `count` adds the lost counter once, and is meant to count `stretch`.
struct ep_lost_counter {
  uint32_t counter;
  struct ep_count count;
  uint32_t stretch;
};

typedef EP_LIST(struct ep_lost_counter) ep_lost_counters;

/// Lists them in the order in which to work them out, taking those that come
/// later for 0. Without `has_positions`, it finds only those that a branch
/// follows. The caller frees the items.
ep_lost_counters ep_find_lost_counters(const struct ep_graph *graph,
                                       const struct ep_mapping *mapping,
                                       const ep_outline *outline,
                                       bool has_positions);

#endif
