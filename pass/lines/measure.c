#include "measure.h"

/// A gap leads up to some code, and clang has given both the same count.
static void follow_gap(const struct ep_measurer *self,
                       const ep_outline *outline, size_t index) {
  uint32_t number = outline->items[index].region;
  const struct ep_region *gap = &self->regions[number];
  while (++index < outline->count) {
    struct ep_item item = outline->items[index];
    const struct ep_region *next = &self->regions[item.region];
    if (item.line)
      continue;
    if (next->file < gap->file ||
        (next->file == gap->file && ep_is_before(gap->end, next->start)))
      return;
    if (next->kind == EP_CODE && ep_is_same_count(next->count, gap->count)) {
      self->places[number] = self->places[item.region];
      return;
    }
  }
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

static void walk(struct ep_measurer *self, const ep_outline *outline,
                 struct ep_count *line_counts) {
  for (size_t i = 0; i < outline->count; ++i) {
    struct ep_item item = outline->items[i];
    const struct ep_region *region = &self->regions[item.region];
    if (item.line && region->kind == EP_CODE && self->has_positions)
      line_counts[i] = ep_measure_line(self, item);
    else if (!item.line && ep_is_branch(region))
      ep_measure_branch(self, item);
    else if (!item.line && region->kind != EP_SKIPPED)
      ep_measure_region(self, item, first_piece(self, outline, i));
  }
  for (size_t i = 0; i < outline->count; ++i) {
    struct ep_item item = outline->items[i];
    if (self->regions[item.region].kind != EP_GAP)
      continue;
    if (item.line)
      line_counts[i] = self->places[item.region].count;
    else
      follow_gap(self, outline, i);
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
  struct ep_labels labels;
  ep_label(graph, mapping, &labels);
  struct ep_measurer self = {
      .search = {graph, &labels},
      .sums = ep_make_sums(graph, mapping),
      .regions = mapping->regions.items,
      .places = ep_allocate(mapping->regions.count, sizeof *self.places),
      .has_positions = lines != NULL,
      .is_passed = ep_allocate(graph->stretches.count, sizeof(bool)),
      .macro_end = (uint32_t)graph->stretches.count - 1};
  ep_outline outline = ep_make_outline(mapping);
  struct ep_count *line_counts =
      ep_allocate(outline.count, sizeof *line_counts);
  walk(&self, &outline, line_counts);

  for (size_t i = 0; lines && i < outline.count; ++i) {
    struct ep_item item = outline.items[i];
    if (item.line && self.regions[item.region].kind != EP_EXPANSION)
      EP_APPEND(*lines, (struct ep_line){item.line, line_counts[i]});
  }
  size_t unfound = replace_counts(&self, mapping);
  free(line_counts);
  free(outline.items);
  free(self.places);
  free(self.is_passed);
  ep_free_sums(&self.sums);
  ep_free_labels(&labels);
  return unfound;
}
