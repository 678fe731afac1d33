#include "measure.h"

#include "do_once.h"

/// The region whose code a gap leads up to: one that starts at its end, or else
/// the one around it. Clang means to give the gap that count, but after a block
/// with a jump in it, may give it an older one. Returns EP_NONE for the gap
/// that holds all the cases of a switch.
static uint32_t code_after_gap(const struct ep_measurer *self,
                               const ep_outline *outline, size_t index) {
  struct ep_item item = outline->items[index];
  const struct ep_region *gap = &self->regions[item.region];
  uint32_t first = EP_NONE;
  while (++index < outline->count) {
    uint32_t number = outline->items[index].region;
    const struct ep_region *next = &self->regions[number];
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

/// A region that starts in a macro and ends outside it is stored in pieces. If
/// this is such a second piece, returns the first. Else EP_NONE.
static uint32_t first_piece(const struct ep_measurer *self,
                            const ep_outline *outline, size_t index) {
  const struct ep_region *piece = &self->regions[outline->items[index].region];
  if (!index || piece->file || piece->kind != EP_CODE)
    return EP_NONE;
  uint32_t use = outline->items[index - 1].use, best = EP_NONE;
  if (use != EP_NONE &&
      ep_compare_positions(self->regions[use].end, piece->start))
    return EP_NONE;
  while (index-- && !outline->items[index].line &&
         outline->items[index].use == use) {
    uint32_t other = outline->items[index].region;
    const struct ep_region *region = &self->regions[other];
    bool could_be = region->kind == EP_CODE &&
                    ep_is_same_count(region->count, piece->count);
    // In a macro from a system header, the first piece is empty.
    if (use == EP_NONE && !ep_is_branch(region))
      return could_be && !ep_compare_positions(region->start, region->end)
                 ? other
                 : EP_NONE;
    if (could_be && region->file == self->regions[use].expanded_file &&
        (best == EP_NONE || ep_is_before(self->regions[best].end, region->end)))
      best = other;
  }
  return best;
}

static void find_ranges(const struct ep_measurer *self,
                        const ep_outline *outline) {
  // The arguments end before the next region starts.
  struct ep_position next_start = {UINT32_MAX, 0};
  for (size_t i = outline->count; i--;) {
    struct ep_item item = outline->items[i];
    const struct ep_region *region = &self->regions[item.region];
    if (item.line || region->file || region->kind == EP_SKIPPED ||
        ep_is_branch(region))
      continue;
    struct ep_position *end = &self->ranges[item.region].end;
    self->ranges[item.region].start = region->start;
    if (region->kind == EP_EXPANSION && ep_is_before(region->end, next_start))
      *end = next_start;
    else if (!end->line)
      *end = region->end;
    if (item.parent != EP_NONE &&
        !ep_compare_positions(self->regions[item.parent].end, region->end) &&
        ep_is_before(self->ranges[item.parent].end, *end))
      self->ranges[item.parent].end = *end;
    next_start = region->start;
  }
}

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

static void walk(struct ep_measurer *self, const ep_outline *outline,
                 struct ep_count *line_counts) {
  for (size_t i = 0; i < outline->count; ++i) {
    struct ep_item item = outline->items[i];
    const struct ep_region *region = &self->regions[item.region];
    if (item.line && self->has_positions)
      line_counts[i] = measure_line(self, item);
    else if (!item.line && ep_is_branch(region))
      ep_measure_branch(self, item);
    else if (!item.line && region->kind != EP_SKIPPED)
      ep_measure_region(self, item, first_piece(self, outline, i));
    if (!item.line && region->kind == EP_GAP)
      self->places[item.region].code_after = code_after_gap(self, outline, i);
  }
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
  struct ep_labels labels, spare_labels;
  ep_label(graph, mapping, EP_RUN_WITH_FAILURES, &labels);
  ep_label(graph, mapping, EP_RUN_WITHOUT_FAILURES, &spare_labels);
  uint64_t *repeat_counters = ep_find_repeat_counters(graph);
  struct ep_evaluation repeats;
  ep_evaluate(mapping, repeat_counters, graph->counter_count, &repeats);
  struct ep_measurer self = {
      .search = {graph, &labels, &spare_labels},
      .repeats = repeats,
      .sums = ep_make_sums(graph, mapping),
      .regions = mapping->regions.items,
      .places = ep_allocate(mapping->regions.count, sizeof *self.places),
      .ranges = ep_allocate(mapping->regions.count, sizeof *self.ranges),
      .has_positions = lines != NULL,
      .is_passed = ep_allocate(graph->stretches.count, sizeof(bool)),
      .macro.last = (uint32_t)graph->stretches.count - 1};
  ep_outline outline = ep_make_outline(mapping);
  struct ep_count *line_counts =
      ep_allocate(outline.count, sizeof *line_counts);
  find_ranges(&self, &outline);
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
  free(self.is_passed);
  ep_free_sums(&self.sums);
  ep_free_labels(&labels);
  ep_free_labels(&spare_labels);
  ep_free_evaluation(&repeats);
  free(repeat_counters);
  return unfound;
}
