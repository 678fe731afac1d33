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

static int by_first(const void *left, const void *right) {
  return EP_COMPARE(((const struct line_range *)left)->first,
                    ((const struct line_range *)right)->first);
}

void tidy_line_ranges(line_ranges *ranges) {
  SORT_IF_NEEDED(*ranges, by_first);
  size_t count = ranges->count;
  ranges->count = 0;
  for (size_t i = 0; i < count; ++i)
    add_line_range(ranges, ranges->items[i]);
}

void add_line_ranges(line_ranges *ranges, line_ranges more) {
  bool is_in_order = true;
  for (size_t i = 0; i < more.count; ++i) {
    is_in_order &= !ranges->count || ranges->items[ranges->count - 1].first <=
                                         more.items[i].first;
    if (is_in_order)
      add_line_range(ranges, more.items[i]);
    else
      EP_APPEND(*ranges, more.items[i]);
  }
  if (!is_in_order)
    tidy_line_ranges(ranges);
}

/// Ranges that overlap are equal.
static int compare_line_ranges(const void *left, const void *right) {
  const struct line_range *a = left, *b = right;
  return a->last < b->first ? -1 : a->first > b->last;
}

bool has_any_line(line_ranges ranges, struct line_range lines) {
  return ranges.count && bsearch(&lines, ranges.items, ranges.count,
                                 sizeof *ranges.items, compare_line_ranges);
}
