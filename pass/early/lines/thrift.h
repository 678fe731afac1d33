// Does without a new counter if others say the same:
//
//   result = f();          needs no counter after the call,
//   if (result < 0)        since this runs as often as its two edges together
//
// That holds only if nothing between the two can fault or be seen, so that it
// makes no difference where a kill falls.

#ifndef EVERPROF_THRIFT_H
#define EVERPROF_THRIFT_H

#include "graph.h"

/// Replaces provisional counters in the mapping. The expressions before
/// `first_sum` are clang's.
void ep_spare_counters(const struct ep_graph *graph, struct ep_mapping *mapping,
                       size_t first_sum);

#endif
