// Gives each line that has an anchor the count of its own code, and writes that
// into the mapping as line marks. No region has any say in a line's count.

#ifndef EVERPROF_LINES_LINE_COUNTS_H
#define EVERPROF_LINES_LINE_COUNTS_H

#include "function.h"

/// This reorders `anchors`, and the mapping's regions. `region_stretches` is
/// the result of ep_match_regions, and `is_partial` says that a branch stays
/// derived.
void ep_count_lines(const struct ep_function *function, ep_anchor_list *anchors,
                    const uint32_t *region_stretches, bool is_partial);

#endif
