// Counts how often control enters a set of stretches, such as those that have
// the code of one line. The count is 0 exactly when none of them has run.
//
// A stretch adds nothing if another of the set dominates it, as when a call
// follows its arguments on later lines. But each further round of a loop that
// starts in the set is an entry:
//
//   f(a,                           1, though the call comes after g()
//     g());                        1
//   for (i = 0; i < 2; ++i)        3
//     x = i ? a                    2
//           : b;                   1

#ifndef EVERPROF_FLOW_ENTRIES_H
#define EVERPROF_FLOW_ENTRIES_H

#include "dominators.h"
#include "sums.h"

struct ep_entries {
  struct ep_count count;
  /// The first and the last stretch of the set that have added to the count.
  uint32_t first, last;
};

/// `set` has `size` stretches, and may repeat them. `tree` is the
/// result of ep_find_dominators.
struct ep_entries ep_count_entries(const struct ep_sums *sums,
                                   const struct ep_dominance *tree,
                                   const uint32_t *set, size_t size);

/// Whether `stretch` is known to run at most once for each entry, as long as no
/// call returns twice.
bool ep_runs_once_per_entry(const struct ep_graph *graph,
                            const struct ep_dominance *tree,
                            struct ep_entries entries, uint32_t stretch);

#endif
