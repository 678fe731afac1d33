#include "neighbours.h"

uint32_t ep_code_after_gap(const struct ep_region *regions,
                           const ep_outline *outline, size_t index) {
  struct ep_item item = outline->items[index];
  const struct ep_region *gap = &regions[item.region];
  uint32_t first = EP_NONE;
  while (++index < outline->count) {
    uint32_t number = outline->items[index].region;
    const struct ep_region *next = &regions[number];
    if (outline->items[index].line || next->kind == EP_SKIPPED)
      continue;
    int order = next->file == gap->file
                    ? ep_compare_positions(next->start, gap->end)
                    : 0;
    if (order < 0)
      return EP_NONE;
    if (order > 0 || next->file < gap->file)
      break;
    if (next->kind == EP_CODE && ep_is_same_count(next->count, gap->count))
      return number;
    if (next->kind == EP_CODE && first == EP_NONE)
      first = number;
  }
  return first != EP_NONE ? first : item.parent;
}

uint32_t ep_first_piece(const struct ep_region *regions,
                        const ep_outline *outline, size_t index) {
  const struct ep_region *piece = &regions[outline->items[index].region];
  if (!index || piece->file)
    return EP_NONE;
  uint32_t use = outline->items[index - 1].use, best = EP_NONE;
  if (use != EP_NONE && ep_compare_positions(regions[use].end, piece->start))
    return EP_NONE;
  for (; index && !outline->items[index - 1].line &&
         outline->items[index - 1].use == use;
       --index) {
    uint32_t other = outline->items[index - 1].region;
    const struct ep_region *region = &regions[other];
    bool could_be = region->kind == EP_CODE &&
                    ep_is_same_count(region->count, piece->count);
    // In a macro from a system header, the first piece is empty.
    if (use == EP_NONE && !ep_is_branch(region))
      return could_be && !ep_compare_positions(region->start, region->end)
                 ? other
                 : EP_NONE;
    if (could_be && region->file == regions[use].expanded_file &&
        (best == EP_NONE || ep_is_before(regions[best].end, region->end)))
      best = other;
  }
  return best;
}

struct ep_range *ep_find_ranges(const struct ep_mapping *mapping,
                                const ep_outline *outline) {
  const struct ep_region *regions = mapping->regions.items;
  struct ep_range *ranges = ep_allocate(mapping->regions.count, sizeof *ranges);
  // The arguments end before the next region starts.
  struct ep_position next_start = {UINT32_MAX, 0};
  for (size_t i = outline->count; i--;) {
    struct ep_item item = outline->items[i];
    const struct ep_region *region = &regions[item.region];
    if (item.line || region->file || region->kind == EP_SKIPPED ||
        ep_is_branch(region))
      continue;
    struct ep_position *end = &ranges[item.region].end;
    ranges[item.region].start = region->start;
    if (region->kind == EP_EXPANSION && ep_is_before(region->end, next_start))
      *end = next_start;
    else if (!end->line)
      *end = region->end;
    if (item.parent != EP_NONE &&
        !ep_compare_positions(regions[item.parent].end, region->end) &&
        ep_is_before(ranges[item.parent].end, *end))
      ranges[item.parent].end = *end;
    next_start = region->start;
  }
  return ranges;
}
