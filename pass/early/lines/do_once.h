// Finds the body and the condition of `do ... while (0)` in a macro. Both have
// the label of the calls around them, and the condition has no code, but each
// begins with a jump.

#ifndef EVERPROF_DO_ONCE_H
#define EVERPROF_DO_ONCE_H

#include "search.h"

/// For each of clang's counters, 1 if it would count the repeats of such a
/// loop, and else 0. The caller frees this.
uint64_t *ep_find_repeat_counters(const struct ep_graph *graph);

/// These search from `low` on, and return EP_NONE if they find nothing.
uint32_t ep_find_do_body(struct ep_search search, struct ep_count count,
                         uint32_t low, uint32_t high);
uint32_t ep_find_do_condition(struct ep_search search, struct ep_count count,
                              uint32_t low);

/// Where to search for what follows a condition, in a macro whose name is the
/// range.
uint32_t ep_after_do_condition(struct ep_search search, uint32_t condition,
                               struct ep_range macro);

#endif
