// Finds where a region in a macro begins. All its code has one position, so
// this goes by labels, and takes the regions in the order in which they are
// written.

#include "do_once.h"
#include "measure.h"

void ep_enter_macro(struct ep_measurer *measurer, struct ep_item item) {
  struct ep_search search = measurer->search;
  struct ep_position start = measurer->regions[item.region].start;
  struct ep_position line_end = {start.line + 1, 0};
  measurer->macro.name = start;
  // In f(SIZE), the call is written before the macro but comes after it.
  if (ep_anchors_in(search, (struct ep_range){start, line_end}).first ==
      EP_NONE)
    start.column = 0;
  uint32_t first = ep_earliest_in(measurer, item.parent, start);

  struct ep_anchor_span so_far = ep_anchors_in(
      search,
      (struct ep_range){ep_range_of(measurer, item.parent).start, line_end});
  uint32_t last = so_far.first == EP_NONE
                      ? ep_last_stretch(search)
                      : ep_stretch_of(search, so_far.last + 1);
  measurer->previous = measurer->macro.first = first;
  measurer->macro.last = last < first ? first : last;
}

static bool is_body_of_do(const struct ep_measurer *self, struct ep_item item) {
  return item.parent != EP_NONE && !self->places[item.parent].is_in_do &&
         ep_region_label(self, item.region) ==
             ep_region_label(self, item.parent) &&
         ep_value_of(&self->repeats, self->regions[item.region].count) ==
             ep_value_of(&self->repeats, self->regions[item.parent].count) + 1;
}

static bool is_condition_of_do(const struct ep_measurer *self,
                               struct ep_item item) {
  return item.parent != EP_NONE && self->places[item.parent].is_in_do;
}

void ep_pass_do_once(struct ep_measurer *measurer, struct ep_item item) {
  if (is_condition_of_do(measurer, item) && item.use != EP_NONE &&
      measurer->places[item.region].latest_stretch != EP_NONE)
    measurer->previous =
        ep_after_do_condition(measurer->search, measurer->previous,
                              ep_text_of(&measurer->regions[item.use]));
  if (item.parent != EP_NONE)
    measurer->places[item.parent].is_in_do = is_body_of_do(measurer, item);
}

/// The regions in an argument all have the text of its parameter, in no order.
static bool is_in_argument(const struct ep_measurer *self,
                           struct ep_item item) {
  if (item.parent == EP_NONE)
    return false;
  const struct ep_region *region = &self->regions[item.region];
  const struct ep_region *parent = &self->regions[item.parent];
  return region->file == parent->file &&
         !ep_compare_positions(region->start, parent->start) &&
         !ep_compare_positions(region->end, parent->end);
}

static uint32_t find_by_label(const struct ep_measurer *self,
                              struct ep_item item) {
  struct ep_search search = self->search;
  struct ep_count count = self->regions[item.region].count;
  uint32_t low =
      is_in_argument(self, item) ? self->macro.first : self->previous;
  uint32_t found = EP_NONE;
  if (is_body_of_do(self, item))
    found = ep_find_do_body(search, count, low, self->macro.last);
  else if (is_condition_of_do(self, item))
    found = ep_find_do_condition(search, count, low);
  if (found == EP_NONE)
    found = ep_find_first(search, count, low, ep_last_stretch(search));
  // The body of a for loop runs before the increment, which is written first.
  if (found == EP_NONE)
    found = ep_find_first(search, count, 0, ep_last_stretch(search));
  return found;
}

uint32_t ep_find_in_macro(const struct ep_measurer *measurer,
                          struct ep_item item) {
  if (ep_has_count_of_parent(measurer, item))
    return ep_find_first(measurer->search, measurer->regions[item.region].count,
                         measurer->previous, measurer->macro.last);
  uint32_t found = ep_region_label(measurer, item.region)
                       ? find_by_label(measurer, item)
                       : EP_NONE;
  bool is_outermost =
      item.use != EP_NONE && measurer->has_positions &&
      (item.parent == EP_NONE || !measurer->regions[item.parent].file);
  return found == EP_NONE && is_outermost
             ? ep_find_unlabelled(measurer, item.use)
             : found;
}
