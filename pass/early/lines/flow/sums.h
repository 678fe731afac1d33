// How often each stretch runs, as a sum of counters. No sum subtracts, so each
// is true however the program ends.
//
// A stretch gets a new counter only if others do not say the same. Where paths
// join, it is the sum of its sources. And a quiet stretch runs as often as what
// follows it, since it makes no difference on which side of it a kill falls:
//
//   result = f();          needs no counter after the call,
//   if (result < 0)        since this runs as often as its two edges together
//
// New counters are provisional: that of stretch N has the index
// `counter_count + N`. Only those that end up in a mapping are ever made.

#ifndef EVERPROF_FLOW_SUMS_H
#define EVERPROF_FLOW_SUMS_H

#include "graph.h"
#include "mapping/mapping.h"

struct ep_sums {
  const struct ep_graph *graph;
  struct ep_mapping *mapping; ///< It gets the expressions.
  struct ep_count *of_stretches;
  struct ep_count *of_other_edges; ///< Filled in as they are asked for.
};

/// `is_needed` says for each edge whether its count will be asked for anyway,
/// so that other sums may rely on it.
struct ep_sums ep_make_sums(const struct ep_graph *graph, const bool *is_needed,
                            struct ep_mapping *mapping);

struct ep_count ep_add(const struct ep_sums *sums, struct ep_count left,
                       struct ep_count right);

/// How often the branch that `edge` leaves goes any other way.
struct ep_count ep_sum_of_other_edges(const struct ep_sums *sums,
                                      uint32_t edge);

void ep_free_sums(struct ep_sums *sums);

#endif
