#include "line_ranges.h"

#include <glib.h>
#include <stdlib.h>

void add_line_range(line_ranges *ranges, struct line_range range) {
  struct line_range *last =
      ranges->count ? &ranges->items[ranges->count - 1] : NULL;
  if (last && range.first <= (uint64_t)last->last + 1)
    last->last = MAX(last->last, range.last);
  else
    EP_APPEND(*ranges, range);
}

static int compare_to_range(const void *line, const void *range) {
  const struct line_range *it = range;
  uint32_t number = *(const uint32_t *)line;
  return number < it->first ? -1 : number > it->last;
}

bool has_line(line_ranges ranges, uint32_t line) {
  return ranges.count && bsearch(&line, ranges.items, ranges.count,
                                 sizeof *ranges.items, compare_to_range);
}
