// Gives the new counters their indexes, after those of clang's.
//
// Many objects have a copy of an inline function, and the linker keeps one
// mapping for all. But their code differs with -O and -g. So a counter is known
// only by which counts it is part of: that decides its index, and stretches
// that are part of just the same counts share a counter. Copies whose counters
// all mean the same thus get the same hash, and no others do.

#ifndef EVERPROF_RENUMBER_H
#define EVERPROF_RENUMBER_H

#include "flow/graph.h"
#include "mapping/call_sites.h"

struct ep_numbers {
  uint32_t *of_stretches; ///< EP_NONE where no new counter is needed.
  uint32_t counter_count; ///< Clang's and the new ones.
  uint64_t hash;          ///< Of clang's, and of what each counter means.
};

/// Replaces the provisional counters in a mapping and its call sites, and drops
/// the expressions that are not used. Those before `first_sum` are clang's. The
/// caller frees `of_stretches`.
struct ep_numbers ep_renumber(const struct ep_graph *graph,
                              struct ep_mapping *mapping,
                              struct ep_call_sites *calls, size_t first_sum,
                              uint64_t clang_hash);

#endif
