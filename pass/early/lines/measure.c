#include "measure.h"

#include "dead_code.h"
#include "do_once.h"
#include "neighbours.h"

/// A gap and its lines may have to wait for the region after them.
static bool waits(const struct ep_measurer *self, uint32_t region) {
  const struct ep_region *gap = &self->regions[region];
  if (gap->kind != EP_GAP || self->places[region].code_after == EP_NONE)
    return false;
  const struct ep_region *code =
      &self->regions[self->places[region].code_after];
  return code->file > gap->file ||
         (code->file == gap->file && !ep_is_before(code->start, gap->end));
}

/// Whether this is a line such as `#endif` after a jump, which has no code and
/// does not lead up to any.
static bool is_void(const struct ep_measurer *self, struct ep_item item) {
  const struct ep_region *gap = &self->regions[item.region];
  return item.line && item.line < gap->end.line &&
         !ep_region_label(self, item.region);
}

static struct ep_count measure_line(struct ep_measurer *self,
                                    struct ep_item item) {
  const struct ep_place *place = &self->places[item.region];
  if (self->regions[item.region].kind == EP_CODE)
    return ep_measure_line(self, item);
  if (waits(self, item.region) || place->code_after == EP_NONE ||
      is_void(self, item))
    return place->count;
  item.region = place->code_after;
  return ep_measure_line(self, item);
}

static void measure_region(struct ep_measurer *self, const ep_outline *outline,
                           size_t index) {
  struct ep_item item = outline->items[index];
  const struct ep_region *region = &self->regions[item.region];
  if (ep_is_branch(region)) {
    ep_measure_branch(self, item);
  } else if (region->kind == EP_CODE) {
    ep_measure_region(self, item,
                      ep_first_piece(self->regions, outline, index));
  } else if (region->kind == EP_GAP) {
    ep_measure_region(self, item, EP_NONE);
    self->places[item.region].code_after =
        ep_code_after_gap(self->regions, outline, index);
  } else if (region->kind == EP_EXPANSION && self->has_positions &&
             !region->file) {
    ep_enter_macro(self, item);
  }
}

/// A dead line keeps the count 0 that it starts with.
static void measure_dead_code(struct ep_measurer *self, struct ep_item item) {
  const struct ep_region *region = &self->regions[item.region];
  if (item.line)
    return;
  self->places[item.region] = (struct ep_place){
      .is_found = true, .latest_stretch = EP_NONE, .code_after = EP_NONE};
  if (ep_is_branch(region))
    ep_measure_dead_branch(self, item);
}

/// `line_counts` has an entry for each item of the outline.
static void walk(struct ep_measurer *self, const ep_outline *outline,
                 struct ep_count *line_counts) {
  bool *is_dead =
      self->has_positions
          ? ep_find_dead_code(self->search, self->sums.mapping, outline)
          : NULL;
  for (size_t i = 0; i < outline->count; ++i)
    if (is_dead && is_dead[i])
      measure_dead_code(self, outline->items[i]);
    else if (!outline->items[i].line)
      measure_region(self, outline, i);
    else if (self->has_positions)
      line_counts[i] = measure_line(self, outline->items[i]);
  free(is_dead);

  for (size_t i = 0; i < outline->count; ++i) {
    struct ep_place *place = &self->places[outline->items[i].region];
    if (waits(self, outline->items[i].region) &&
        !is_void(self, outline->items[i])) {
      place->is_found = self->places[place->code_after].is_found;
      line_counts[i] = place->count = self->places[place->code_after].count;
    }
  }
}

static size_t replace_counts(const struct ep_measurer *self,
                             struct ep_mapping *mapping) {
  size_t unfound = 0;
  for (size_t i = 0; i < mapping->regions.count; ++i) {
    struct ep_region *region = &mapping->regions.items[i];
    if (region->kind != EP_CODE && region->kind != EP_GAP &&
        !ep_is_branch(region))
      continue;
    region->count = self->places[i].count;
    region->false_count = self->places[i].false_count;
    unfound += !self->places[i].is_found;
  }
  return unfound;
}

size_t ep_measure(const struct ep_graph *graph, struct ep_mapping *mapping,
                  ep_lines *lines) {
  ep_outline outline = ep_make_outline(mapping);
  ep_lost_counters lost =
      ep_find_lost_counters(graph, mapping, &outline, lines != NULL);
  struct ep_labels labels, spare_labels;
  ep_label(graph, mapping, &lost, EP_RUN_WITH_FAILURES, &labels);
  ep_label(graph, mapping, &lost, EP_RUN_WITHOUT_FAILURES, &spare_labels);
  free(lost.items);
  uint64_t *repeat_counters = ep_find_repeat_counters(graph);
  struct ep_evaluation repeats;
  ep_evaluate(mapping, repeat_counters, graph->counter_count, &repeats);
  struct ep_measurer self = {
      .search = {graph, &labels, &spare_labels},
      .repeats = repeats,
      .sums = ep_make_sums(graph, mapping),
      .regions = mapping->regions.items,
      .places = ep_allocate(mapping->regions.count, sizeof *self.places),
      .ranges = ep_find_ranges(mapping, &outline),
      .has_positions = lines != NULL,
      .counted_regions =
          ep_allocate(graph->stretches.count, sizeof(struct ep_position)),
      .macro.last = (uint32_t)graph->stretches.count - 1};
  struct ep_count *line_counts =
      ep_allocate(outline.count, sizeof *line_counts);
  walk(&self, &outline, line_counts);

  for (size_t i = 0; lines && i < outline.count; ++i) {
    struct ep_item item = outline.items[i];
    if (item.line)
      EP_APPEND(*lines, (struct ep_line){item.line, line_counts[i]});
  }
  size_t unfound = replace_counts(&self, mapping);
  free(line_counts);
  free(outline.items);
  free(self.places);
  free(self.ranges);
  free(self.counted_regions);
  ep_free_sums(&self.sums);
  ep_free_labels(&labels);
  ep_free_labels(&spare_labels);
  ep_free_evaluation(&repeats);
  free(repeat_counters);
  return unfound;
}
