// Sets of lines, such as those that are excluded, changed or never run.

#ifndef EVERPROF_MODEL_LINE_RANGES_H
#define EVERPROF_MODEL_LINE_RANGES_H

#include "support/basics.h"

#include <stdint.h>

struct line_range {
  uint32_t first, last;
};

/// Sorted and apart.
typedef EP_LIST(struct line_range) line_ranges;

/// `range` must not start before the last one does.
void add_line_range(line_ranges *ranges, struct line_range range);

/// Makes such a set of ranges that are in any order.
void tidy_line_ranges(line_ranges *ranges);

void add_line_ranges(line_ranges *ranges, line_ranges more);

bool has_any_line(line_ranges ranges, struct line_range lines);

static inline bool has_line(line_ranges ranges, uint32_t line) {
  return ranges.count && has_any_line(ranges, (struct line_range){line, line});
}

#endif
