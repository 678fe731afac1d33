// Finds where a region of code begins: by its first anchor if it has one, and
// otherwise by its label and by what comes before it.

#include "measure.h"

uint32_t ep_earliest_in(const struct ep_measurer *measurer, uint32_t region,
                        struct ep_position point) {
  uint32_t earliest =
      ep_earliest_at(measurer->search, ep_range_of(measurer, region), point);
  if (earliest != EP_NONE)
    return earliest;
  if (region == EP_NONE || measurer->places[region].latest_stretch == EP_NONE)
    return 0;
  return ep_rewind(measurer->search, measurer->places[region].latest_stretch,
                   measurer->regions[region].count);
}

uint32_t ep_find_unlabelled(const struct ep_measurer *measurer,
                            uint32_t region) {
  const struct ep_region *regions = measurer->regions;
  struct ep_range range = ep_without_brace(ep_text_of(&regions[region]));
  // Dead code may well have a live label or case in it.
  for (uint32_t i = region + 1;
       i < measurer->sums.mapping->regions.count && !regions[i].file &&
       ep_is_before(regions[i].start, range.end);
       ++i)
    if (regions[i].kind == EP_CODE &&
        ep_region_label(measurer, i) != ep_region_label(measurer, region))
      range.end = regions[i].start;
  uint32_t anchor = ep_anchors_in(measurer->search, range).first;
  if (anchor != EP_NONE)
    return ep_stretch_of(measurer->search, anchor);
  const struct ep_anchor_table *hints = &measurer->search.graph->anchors.hints;
  anchor = ep_find_anchors(hints, range.start, range.end).first;
  return anchor != EP_NONE ? hints->all.items[anchor].stretch : EP_NONE;
}

static uint32_t find_by_code(const struct ep_measurer *self,
                             struct ep_item item) {
  uint32_t region = item.region;
  struct ep_count count = self->regions[region].count;
  uint32_t anchor = ep_anchors_in(self->search, self->ranges[region]).first;
  uint32_t found = ep_find_before(self->search, anchor, count);
  if (found == EP_NONE)
    found = ep_find_hinted(self->search, self->ranges[region], count);
  if (found != EP_NONE || anchor == EP_NONE)
    return found;
  // Clang has overlooked a jump, if code that has its parent's count is not
  // where the label is.
  uint32_t stretch = ep_stretch_of(self->search, anchor);
  return ep_has_count_of_parent(self, item)
             ? stretch
             : ep_find_last(self->search, count, 0, stretch);
}

/// The first stretch with the label that can come after the code before the
/// region, or else the last that cannot.
static uint32_t find_nearby(const struct ep_measurer *self,
                            struct ep_item item) {
  const struct ep_region *region = &self->regions[item.region];
  uint32_t earliest = ep_earliest_in(self, item.parent, region->start);
  uint32_t found = ep_find_first(self->search, region->count, earliest,
                                 ep_last_stretch(self->search));
  return found != EP_NONE
             ? found
             : ep_find_last(self->search, region->count, 0, earliest);
}

static uint32_t find_in_own_file(const struct ep_measurer *self,
                                 struct ep_item item) {
  if (self->regions[item.region].kind == EP_GAP)
    return find_nearby(self, item);
  uint32_t found = find_by_code(self, item);
  if (found == EP_NONE)
    found = find_nearby(self, item);
  return found != EP_NONE ? found : ep_find_unlabelled(self, item.region);
}

/// Whether this is something like a constant, which has no code, and is reached
/// with the line that it is on.
static bool goes_with_line(const struct ep_measurer *self,
                           struct ep_item item) {
  bool is_in_macro = item.use != EP_NONE;
  const struct ep_region *text =
      &self->regions[is_in_macro ? item.use : item.region];
  if (!self->has_positions || text->file || !ep_has_count_of_parent(self, item))
    return false;
  struct ep_range code =
      is_in_macro ? ep_text_of(text) : self->ranges[item.region];
  return ep_anchors_in(self->search, code).first == EP_NONE &&
         (self->regions[item.parent].file ||
          self->places[item.parent].latest_line == text->start.line);
}

static uint32_t find(const struct ep_measurer *self, struct ep_item item) {
  const struct ep_region *region = &self->regions[item.region];
  if (region->count.kind == EP_ZERO || goes_with_line(self, item))
    return EP_NONE;
  // The first region's count is also that of the function's calls.
  if (!item.region)
    return ep_counted_by(self->search.graph, region->count);
  return self->has_positions && !region->file ? find_in_own_file(self, item)
                                              : ep_find_in_macro(self, item);
}

static void settle(struct ep_measurer *self, struct ep_item item,
                   uint32_t stretch) {
  struct ep_place *place = &self->places[item.region];
  *place = (struct ep_place){.is_found = true, .latest_stretch = stretch};
  if (stretch != EP_NONE) {
    place->count = self->sums.of_stretches[stretch];
  } else if (ep_has_count_of_parent(self, item)) {
    const struct ep_place *parent = &self->places[item.parent];
    place->is_found = parent->is_found;
    place->count = parent->latest_count;
    place->latest_stretch = parent->latest_stretch;
  } else if (ep_region_label(self, item.region) &&
             !self->search.labels->has_endless_loop) {
    // Anything else that has no stretch is dead code.
    place->is_found = false;
    place->count = self->regions[item.region].count;
  }
  place->latest_count = place->count;
  place->latest_line = self->regions[item.region].start.line;
}

static void continue_piece(struct ep_measurer *self, uint32_t region,
                           uint32_t first_piece) {
  const struct ep_region *first = &self->regions[first_piece];
  self->places[region] = self->places[first_piece];
  self->places[region].latest_line = self->regions[region].start.line;
  self->ranges[region].start = first->file ? self->macro.name : first->start;
}

void ep_measure_region(struct ep_measurer *measurer, struct ep_item item,
                       uint32_t first_piece) {
  if (first_piece != EP_NONE &&
      measurer->places[first_piece].latest_stretch != EP_NONE) {
    continue_piece(measurer, item.region, first_piece);
    return;
  }
  const struct ep_region *region = &measurer->regions[item.region];
  uint32_t stretch = find(measurer, item);
  settle(measurer, item, stretch);
  if (region->kind == EP_GAP)
    return;
  if (stretch != EP_NONE)
    measurer->previous = stretch;
  uint32_t counted = ep_counted_by(measurer->search.graph, region->count);
  if (stretch != EP_NONE && counted != EP_NONE &&
      !ep_has_count_of_parent(measurer, item)) {
    measurer->previous_counted = stretch;
    measurer->counted_regions[counted] =
        region->file ? measurer->macro.name : region->start;
  }
  ep_pass_do_once(measurer, item);
}
