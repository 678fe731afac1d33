// Finds the stretch at which each of clang's regions of code begins.

#ifndef EVERPROF_LINES_REGIONS_H
#define EVERPROF_LINES_REGIONS_H

#include "function.h"

/// Returns a stretch for each region, or EP_NONE where it has found none. The
/// caller frees the result.
uint32_t *ep_match_regions(const struct ep_function *function);

/// Gives each region of code the count of its stretch. One that has none is
/// dead code, or else becomes a gap, which is in no total.
void ep_measure_regions(const struct ep_function *function,
                        const uint32_t *stretches);

#endif
