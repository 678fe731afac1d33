// How often each stretch runs, as a sum of counters.
//
// Until numbering.h has given them their indexes, new counters are provisional:
// that of stretch N has the index `counter_count + N`.

#ifndef EVERPROF_SUMS_H
#define EVERPROF_SUMS_H

#include "graph.h"

struct ep_sums {
  const struct ep_graph *graph;
  struct ep_mapping *mapping; ///< It gets the expressions.
  struct ep_count *of_stretches;
  /// For an edge, the sum of the other edges of its branch, or a zero.
  struct ep_count *of_other_edges;
};

struct ep_sums ep_make_sums(const struct ep_graph *graph,
                            struct ep_mapping *mapping);

struct ep_count ep_add(const struct ep_sums *sums, struct ep_count left,
                       struct ep_count right);

/// How often an edge's branch goes any other way.
struct ep_count ep_sum_of_other_edges(const struct ep_sums *sums,
                                      uint32_t edge);

void ep_free_sums(struct ep_sums *sums);

#endif
