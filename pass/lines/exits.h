// Counts a line that has no code and none after it, such as a closing brace. It
// is reached as often as the code before it is left, by whatever jump.

#ifndef EVERPROF_EXITS_H
#define EVERPROF_EXITS_H

#include "sums.h"

/// The code is that between two stretches, as far as the first leads to it. A
/// loop that begins in it is included whole.
struct ep_code_before {
  uint32_t line; ///< The one that it comes before.
  uint32_t first_stretch, last_stretch;
  uint32_t last_anchor; ///< Any later one is not part of it. May be EP_NONE.
  /// For each stretch, whether it begins a region that is written earlier.
  /// Nothing leads to a handler, so this is what shows it to be part of the
  /// code.
  const bool *is_passed;
};

struct ep_exits {
  struct ep_count normal;
  struct ep_count throws;    ///< By throw expressions.
  struct ep_count dead_ends; ///< By those, and all else that never returns.
};

struct ep_exits ep_count_exits(const struct ep_sums *sums,
                               struct ep_code_before code);

#endif
