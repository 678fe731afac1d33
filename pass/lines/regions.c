// Finds where a region of code begins: by its first anchor if it has one, and
// otherwise by its label and by what comes before it.

#include "do_once.h"
#include "measure.h"

static uint32_t last_stretch(const struct ep_measurer *self) {
  return (uint32_t)self->search.graph->stretches.count - 1;
}

static struct ep_range range_of(const struct ep_measurer *self,
                                uint32_t region) {
  if (region == EP_NONE)
    return (struct ep_range){{1, 1}, {UINT32_MAX, 0}};
  return self->ranges[region];
}

/// The earliest stretch that can stand for a point with no code in a region.
static uint32_t earliest_at(const struct ep_measurer *self, uint32_t region,
                            struct ep_position point) {
  uint32_t earliest =
      ep_earliest_at(self->search, range_of(self, region), point);
  if (earliest != EP_NONE)
    return earliest;
  if (region == EP_NONE || self->places[region].latest_stretch == EP_NONE)
    return 0;
  return ep_rewind(self->search, self->places[region].latest_stretch,
                   self->regions[region].count);
}

/// Works out which stretches a macro in the function's own file can lie
/// between.
static void enter_macro(struct ep_measurer *self, struct ep_item item) {
  struct ep_range around = range_of(self, item.parent);
  struct ep_position name = self->regions[item.region].start;
  self->macro.name = name;
  struct ep_position line_end = {name.line + 1, 0};
  // In f(SIZE), the call is written before the macro but comes after it.
  if (ep_anchors_in(self->search, (struct ep_range){name, line_end}).first ==
      EP_NONE)
    name.column = 0;
  self->previous = self->macro.first = earliest_at(self, item.parent, name);

  struct ep_anchor_span span =
      ep_anchors_in(self->search, (struct ep_range){around.start, line_end});
  self->macro.last = ep_stretch_of(
      self->search, span.first == EP_NONE ? EP_NONE : span.last + 1);
  if (self->macro.last < self->previous)
    self->macro.last = self->previous;
}

/// Clang's count can be wrong, as it is after a try in which nothing can throw.
/// This gives the stretch of whatever code a region begins with.
static uint32_t find_unlabelled(const struct ep_measurer *self,
                                uint32_t region) {
  struct ep_range range = ep_without_brace((struct ep_range){
      self->regions[region].start, self->regions[region].end});
  // Dead code may well have a live label or case in it.
  for (uint32_t i = region + 1;
       i < self->sums.mapping->regions.count && !self->regions[i].file &&
       ep_is_before(self->regions[i].start, range.end);
       ++i)
    if (self->regions[i].kind == EP_CODE &&
        ep_region_label(self, i) != ep_region_label(self, region))
      range.end = self->regions[i].start;
  uint32_t anchor = ep_anchors_in(self->search, range).first;
  if (anchor != EP_NONE)
    return ep_stretch_of(self->search, anchor);
  const struct ep_anchor_table *hints = &self->search.graph->anchors.hints;
  anchor = ep_find_anchors(hints, range.start, range.end).first;
  return anchor != EP_NONE ? hints->all.items[anchor].stretch : EP_NONE;
}

/// The first stretch with the label from `earliest` on, or else the last
/// before.
static uint32_t find_near(const struct ep_measurer *self, struct ep_count count,
                          uint32_t earliest) {
  uint32_t found =
      ep_find_first(self->search, count, earliest, last_stretch(self));
  return found != EP_NONE ? found
                          : ep_find_last(self->search, count, 0, earliest);
}

static uint32_t find_in_own_file(const struct ep_measurer *self,
                                 struct ep_item item, struct ep_count count) {
  struct ep_range range = range_of(self, item.region);
  bool is_gap = self->regions[item.region].kind == EP_GAP;
  uint32_t anchor = is_gap ? EP_NONE : ep_anchors_in(self->search, range).first;
  uint32_t found = ep_find_before(self->search, anchor, count);
  if (found == EP_NONE && !is_gap)
    found = ep_find_hinted(self->search, range, count);
  if (found == EP_NONE && anchor != EP_NONE)
    found = ep_find_last(self->search, count, 0,
                         ep_stretch_of(self->search, anchor));
  if (found == EP_NONE)
    found = find_near(self, count, earliest_at(self, item.parent, range.start));
  return found != EP_NONE || is_gap ? found
                                    : find_unlabelled(self, item.region);
}

static bool has_count_of_parent(const struct ep_measurer *self,
                                struct ep_item item) {
  return item.parent != EP_NONE &&
         ep_is_same_count(self->regions[item.region].count,
                          self->regions[item.parent].count);
}

static bool has_text_of_parent(const struct ep_measurer *self,
                               struct ep_item item) {
  if (item.parent == EP_NONE)
    return false;
  const struct ep_region *region = &self->regions[item.region],
                         *parent = &self->regions[item.parent];
  return region->file == parent->file &&
         !ep_compare_positions(region->start, parent->start) &&
         !ep_compare_positions(region->end, parent->end) &&
         !ep_is_same_count(region->count, parent->count);
}

/// Whether this is the body of `do ... while (0)`.
static bool is_body_of_do(const struct ep_measurer *self, struct ep_item item) {
  const struct ep_evaluation *repeats = &self->repeats;
  return item.parent != EP_NONE && !self->places[item.parent].is_in_do &&
         ep_region_label(self, item.region) ==
             ep_region_label(self, item.parent) &&
         ep_value_of(repeats, self->regions[item.region].count) ==
             ep_value_of(repeats, self->regions[item.parent].count) + 1;
}

static bool is_condition_of_do(const struct ep_measurer *self,
                               struct ep_item item) {
  return item.parent != EP_NONE && self->places[item.parent].is_in_do;
}

static uint32_t find_in_macro(const struct ep_measurer *self,
                              struct ep_item item, struct ep_count count) {
  // All the regions of an argument have the text of its parameter, in no order.
  uint32_t low =
      has_text_of_parent(self, item) ? self->macro.first : self->previous;
  if (has_count_of_parent(self, item))
    return ep_find_first(self->search, count, low, self->macro.last);
  bool is_whole_macro =
      item.use != EP_NONE && self->has_positions &&
      (item.parent == EP_NONE || !self->regions[item.parent].file);
  if (!ep_region_label(self, item.region) && !is_whole_macro)
    return EP_NONE;
  uint32_t found = EP_NONE;
  if (is_body_of_do(self, item))
    found = ep_find_do_body(self->search, count, low, self->macro.last);
  else if (is_condition_of_do(self, item))
    found = ep_find_do_condition(self->search, count, low);
  if (found == EP_NONE)
    found = ep_find_first(self->search, count, low, last_stretch(self));
  // The body of a for loop runs before the increment, which is written first.
  if (found == EP_NONE)
    found = ep_find_first(self->search, count, 0, last_stretch(self));
  return found == EP_NONE && is_whole_macro ? find_unlabelled(self, item.use)
                                            : found;
}

/// Whether this is something like a constant, which has no code, and is reached
/// with the line that it is on.
static bool goes_with_line(const struct ep_measurer *self,
                           struct ep_item item) {
  const struct ep_region *text =
      &self->regions[item.use == EP_NONE ? item.region : item.use];
  if (!self->has_positions || text->file || !has_count_of_parent(self, item))
    return false;
  return (self->regions[item.parent].file ||
          self->places[item.parent].latest_line == text->start.line) &&
         ep_anchors_in(self->search,
                       item.use == EP_NONE
                           ? self->ranges[item.region]
                           : (struct ep_range){text->start, text->end})
                 .first == EP_NONE;
}

static uint32_t find(const struct ep_measurer *self, struct ep_item item) {
  const struct ep_region *region = &self->regions[item.region];
  // The first region's count is also that of the function's calls.
  if (!item.region)
    return ep_counted_by(self->search.graph, region->count);
  if (goes_with_line(self, item))
    return EP_NONE;
  return self->has_positions && !region->file
             ? find_in_own_file(self, item, region->count)
             : find_in_macro(self, item, region->count);
}

static struct ep_place place_of(const struct ep_measurer *self,
                                struct ep_item item) {
  const struct ep_region *region = &self->regions[item.region];
  struct ep_place place = {
      .is_found = true, .count = region->count, .latest_stretch = EP_NONE};
  if (region->count.kind == EP_ZERO)
    return place;

  uint32_t stretch = find(self, item);
  if (stretch != EP_NONE) {
    place.count = self->sums.of_stretches[stretch];
    place.latest_stretch = stretch;
  } else if (has_count_of_parent(self, item)) {
    place = self->places[item.parent];
    place.count = place.latest_count;
  } else if (!ep_region_label(self, item.region) ||
             self->search.labels->has_endless_loop) {
    place.count = (struct ep_count){0};
  } else {
    place.is_found = false;
  }
  return place;
}

void ep_measure_region(struct ep_measurer *self, struct ep_item item,
                       uint32_t first_piece) {
  const struct ep_region *region = &self->regions[item.region];
  if (region->kind == EP_EXPANSION) {
    if (self->has_positions && !region->file)
      enter_macro(self, item);
    return;
  }
  struct ep_place *place = &self->places[item.region];
  if (first_piece != EP_NONE &&
      self->places[first_piece].latest_stretch != EP_NONE) {
    *place = self->places[first_piece];
    place->latest_line = region->start.line;
    self->ranges[item.region].start = self->regions[first_piece].file
                                          ? self->macro.name
                                          : self->regions[first_piece].start;
    return;
  }
  *place = place_of(self, item);
  place->latest_count = place->count;
  place->latest_line = region->start.line;
  place->is_in_do = false;
  bool ends_do = is_condition_of_do(self, item);
  if (region->kind == EP_CODE && item.parent != EP_NONE)
    self->places[item.parent].is_in_do = is_body_of_do(self, item);
  if (place->latest_stretch == EP_NONE || region->kind == EP_GAP)
    return;
  if (!goes_with_line(self, item))
    self->previous = place->latest_stretch;
  uint32_t counted = ep_counted_by(self->search.graph, region->count);
  if (counted != EP_NONE && !has_count_of_parent(self, item)) {
    self->previous_counted = place->latest_stretch;
    self->is_passed[counted] = true;
  }
  if (ends_do && item.use != EP_NONE)
    self->previous =
        ep_after_do_condition(self->search, self->previous,
                              (struct ep_range){self->regions[item.use].start,
                                                self->regions[item.use].end});
}
