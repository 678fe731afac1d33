#include "gaps.h"

/// No line has this many columns. A gap starts one column sooner for each line
/// that it is below its function's start, so that where two functions have gaps
/// on one line, the inner function's lies inside the other.
enum { FAR_COLUMN = 1 << 27 };

static bool is_line_gap(const struct ep_region *region) {
  return region->kind == EP_GAP && region->start.column > FAR_COLUMN / 2;
}

/// Whether an earlier region of code has the same text.
static bool has_twin(const struct ep_region *region,
                     const struct ep_region *first) {
  for (const struct ep_region *it = region;
       it != first && !ep_compare_positions(it[-1].start, region->start); --it)
    if (it[-1].kind == EP_CODE &&
        !ep_compare_positions(it[-1].end, region->end))
      return true;
  return false;
}

void ep_separate_regions(struct ep_mapping *mapping) {
  struct ep_region *first = mapping->regions.items;
  for (struct ep_region *it = first;
       it < first + mapping->regions.count && !it->file; ++it)
    while (it->kind == EP_CODE &&
           (!ep_compare_positions(it->start, it->end) || has_twin(it, first)))
      ++it->end.column;
}

void ep_add_gaps(struct ep_mapping *mapping, const ep_lines *lines) {
  __typeof__(mapping->regions) old = mapping->regions, merged = {0};
  size_t next = 0;
  for (size_t i = 0; i < lines->count; ++i) {
    uint32_t before = lines->items[i].number - 1;
    while (next < old.count && !old.items[next].file &&
           old.items[next].start.line <= before)
      EP_APPEND(merged, old.items[next++]);
    EP_APPEND(
        merged,
        (struct ep_region){
            .kind = EP_GAP,
            .start = {before, FAR_COLUMN - (before - old.items[0].start.line)},
            .end = {before + 1, 1},
            .count = lines->items[i].count});
  }
  while (next < old.count)
    EP_APPEND(merged, old.items[next++]);
  free(old.items);
  mapping->regions = merged;
}

/// Takes in the regions of one file, from `*next` on.
static struct ep_extent next_extent(const struct ep_mapping *mapping,
                                    size_t *next) {
  const struct ep_region *regions = mapping->regions.items;
  uint32_t file = regions[*next].file;
  struct ep_range range = {regions[*next].start, regions[*next].end};
  for (; *next < mapping->regions.count && regions[*next].file == file; ++*next)
    if (ep_is_before(range.end, regions[*next].end))
      range.end = regions[*next].end;
  return (struct ep_extent){mapping->files.items[file], range};
}

struct ep_range ep_body_of(const struct ep_mapping *mapping) {
  struct ep_position end = next_extent(mapping, &(size_t){0}).range.end;
  const struct ep_region *body = mapping->regions.items;
  while (ep_is_before(body->end, end))
    ++body;
  return (struct ep_range){body->start, end};
}

static int compare_extents(const void *left, const void *right) {
  const struct ep_extent *a = left, *b = right;
  int order = EP_COMPARE(a->file, b->file);
  order = order ? order : ep_compare_positions(a->range.start, b->range.start);
  return order ? order : ep_compare_positions(b->range.end, a->range.end);
}

ep_extents ep_find_extents(const ep_records *records) {
  ep_extents extents = {0};
  for (size_t i = 0; i < records->count; ++i) {
    const struct ep_mapping *mapping = &records->items[i].mapping;
    for (size_t next = 0; next < mapping->regions.count;) {
      struct ep_extent extent = next_extent(mapping, &next);
      if (extent.range.start.line < extent.range.end.line)
        EP_APPEND(extents, extent);
    }
  }
  EP_SORT(extents, compare_extents);
  size_t kept = 0;
  for (size_t i = 0; i < extents.count; ++i)
    if (!kept || compare_extents(&extents.items[kept - 1], &extents.items[i]))
      extents.items[kept++] = extents.items[i];
  extents.count = kept;
  return extents;
}

void ep_drop_nested_gaps(struct ep_mapping *mapping,
                         const ep_extents *extents) {
  struct ep_extent own = next_extent(mapping, &(size_t){0});
  // Start after all that begin where this function does.
  struct ep_extent key = {own.file, {own.range.start, {0, 0}}};
  size_t next = ep_lower_bound(&key, extents->items, extents->count, sizeof key,
                               compare_extents);
  size_t kept = 0;
  uint32_t nested_until = 0;
  for (size_t i = 0; i < mapping->regions.count; ++i) {
    struct ep_region region = mapping->regions.items[i];
    if (is_line_gap(&region)) {
      for (; next < extents->count && extents->items[next].file == own.file &&
             extents->items[next].range.start.line <= region.start.line;
           ++next) {
        struct ep_position end = extents->items[next].range.end;
        if (ep_is_before(end, own.range.end) && end.line > nested_until)
          nested_until = end.line;
      }
      if (region.end.line <= nested_until)
        continue;
    }
    mapping->regions.items[kept++] = region;
  }
  mapping->regions.count = kept;
}
