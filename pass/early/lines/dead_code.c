#include "dead_code.h"

#include "neighbours.h"

struct finder {
  struct ep_search search;
  const struct ep_region *regions;
  const ep_outline *outline;
  bool *is_dead;
  EP_LIST(struct ep_position) arm_ends; ///< Of those not yet known to be over.
  struct ep_position last_arm_end;      ///< Of the others.
};

/// Where an item is in the function's own file.
static struct ep_position position_of(const struct finder *self,
                                      struct ep_item item) {
  if (item.line)
    return (struct ep_position){item.line, 0};
  return self->regions[item.use != EP_NONE ? item.use : item.region].start;
}

static uint64_t label_of(const struct finder *self, uint32_t region) {
  return ep_label_of(self->search.labels, self->regions[region].count);
}

static bool has_code(const struct finder *self, struct ep_range range) {
  return ep_anchors_in(self->search, range).first != EP_NONE;
}

/// Marks what follows a gap, up to a label or a case that is jumped to, or to
/// the brace that closes the region around it. Returns the last item it passed.
static size_t mark_after(const struct finder *self, size_t gap) {
  const struct ep_item *items = self->outline->items;
  uint32_t parent = items[gap].parent;
  struct ep_range dead = ep_without_brace((struct ep_range){
      self->regions[items[gap].region].end, self->regions[parent].end});
  size_t end = gap + 1;
  for (; end < self->outline->count; ++end) {
    struct ep_item item = items[end];
    if (!ep_is_before(position_of(self, item), dead.end))
      break;
    if (item.line || item.parent != parent ||
        self->regions[item.region].kind != EP_CODE)
      continue;
    uint64_t label = label_of(self, item.region);
    if (label && label != label_of(self, parent)) {
      dead.end = position_of(self, item);
      break;
    }
  }
  const struct ep_anchor_table *hints = &self->search.graph->anchors.hints;
  if (has_code(self, dead) ||
      ep_find_anchors(hints, dead.start, dead.end).first != EP_NONE)
    return gap;
  for (size_t i = gap; i < end; ++i)
    self->is_dead[i] = true;
  return end - 1;
}

/// Whether an arm is the last code before a gap, within the same region. Call
/// this for each gap in turn.
static bool follows_arm(struct finder *self, struct ep_item gap) {
  struct ep_position start = self->regions[gap.region].start;
  for (; self->arm_ends.count; --self->arm_ends.count) {
    struct ep_position end = self->arm_ends.items[self->arm_ends.count - 1];
    if (ep_is_before(start, end))
      break;
    if (ep_is_before(self->last_arm_end, end))
      self->last_arm_end = end;
  }
  return ep_is_before(self->regions[gap.parent].start, self->last_arm_end) &&
         !has_code(self, (struct ep_range){self->last_arm_end, start});
}

bool *ep_find_dead_code(struct ep_search search,
                        const struct ep_mapping *mapping,
                        const ep_outline *outline) {
  const struct ep_region *regions = mapping->regions.items;
  struct finder self = {.search = search,
                        .regions = regions,
                        .outline = outline,
                        .is_dead = ep_allocate(outline->count, sizeof(bool))};
  struct ep_position skipped_end = {0};
  for (size_t i = 0; i < outline->count; ++i) {
    struct ep_item item = outline->items[i];
    const struct ep_region *region = &regions[item.region];
    if (item.line || region->file || item.parent == EP_NONE)
      continue;
    if (region->kind == EP_SKIPPED)
      skipped_end = region->end;
    // A chosen arm starts where its skipped condition ends.
    if (region->kind == EP_CODE &&
        !ep_compare_positions(region->start, skipped_end) &&
        ep_is_same_count(region->count, regions[item.parent].count))
      EP_APPEND(self.arm_ends, region->end);
    if (region->kind != EP_GAP || !follows_arm(&self, item))
      continue;
    uint32_t next = ep_code_after_gap(regions, outline, i);
    if (next != EP_NONE &&
        ep_is_same_count(regions[next].count, regions[item.parent].count))
      i = mark_after(&self, i);
  }
  free(self.arm_ends.items);
  return self.is_dead;
}
