// Counts a line that has no code and none after it, such as a closing brace. It
// is reached as often as the code before it is left, by whatever jump.

#ifndef EVERPROF_EXITS_H
#define EVERPROF_EXITS_H

#include "sums.h"

/// The code is that between two stretches, as far as the first leads to it. A
/// loop that begins in it is included whole.
struct ep_code_before {
  struct ep_position start;
  uint32_t line; ///< The one that it comes before.
  uint32_t first_stretch, last_stretch;
  uint32_t last_anchor; ///< Any later one is not part of it. May be EP_NONE.
  /// For each stretch, where the region starts whose counter it has, if that is
  /// before the line. Nothing leads to a handler, so only this shows whether it
  /// is part of the code.
  const struct ep_position *counted_regions;
};

struct ep_exits {
  struct ep_count normal;
  struct ep_count throws;    ///< By throw expressions.
  struct ep_count dead_ends; ///< By those, and all else that never returns.
};

struct ep_exits ep_count_exits(const struct ep_sums *sums,
                               struct ep_code_before code);

#endif
