#include "line_marks.h"

#include "evaluate.h"
#include "table.h"

/// Adds marks at the end of the regions, which are sorted afterwards.
struct marker {
  struct ep_mapping *mapping;
  uint32_t first_line;         ///< Of the function.
  struct ep_table extra_files; ///< By source.
  struct ep_table marked;      ///< By source and line: those that need no more.
};

static uint32_t file_for(struct marker *self, uint32_t source, uint32_t line) {
  struct ep_mapping *mapping = self->mapping;
  if (source == mapping->files.items[0] && line >= self->first_line)
    return 0;
  uint32_t file =
      ep_intern(&self->extra_files, source, (uint32_t)mapping->files.count);
  if (file == mapping->files.count)
    EP_APPEND(mapping->files, source);
  return file;
}

static void add(struct marker *self, uint32_t source, struct ep_region mark) {
  mark.file = file_for(self, source, mark.start.line);
  EP_APPEND(self->mapping->regions, mark);
}

static struct ep_region mask_for(struct ep_region region) {
  return (struct ep_region){.kind = EP_GAP,
                            .file = region.file,
                            .start = region.start,
                            .end = region.start};
}

static bool has_start_to_mask(const struct ep_region *region) {
  return region->kind <= EP_SKIPPED && region->start.column &&
         ep_is_before(region->start, region->end);
}

/// Nothing can run into line 1 from above, so there the count needs a region
/// that starts on the line. It goes past all others, where none masks it.
static void start_region_on_line_1(struct marker *self, struct ep_line line) {
  uint32_t column = 1;
  for (size_t i = 0; i < self->mapping->regions.count; ++i) {
    struct ep_position start = self->mapping->regions.items[i].start;
    if (start.line == 1 && start.column >= column &&
        start.column < EP_FIRST_LINE_COLUMN)
      column = start.column + 1;
  }
  add(self, line.source,
      (struct ep_region){
          .start = {1, column}, .end = {1, column + 1}, .count = line.count});
}

static void mark_code(struct marker *self, struct ep_line line) {
  struct ep_region mark = {.kind = EP_GAP,
                           .start = {line.number - 1, EP_LINE_COLUMN},
                           .end = {line.number, 1},
                           .count = line.count};
  if (line.number == 1) {
    mark.start.line = 1;
    mark.end.column = EP_LINE_COLUMN + 1;
    start_region_on_line_1(self, line);
  }
  add(self, line.source, mark);
}

static void mark_no_code(struct marker *self, uint32_t source, uint32_t line) {
  if (line == 1 || !ep_add_key(&self->marked, ep_pair(source, line)))
    return;
  struct ep_region mark = {.kind = EP_SKIPPED,
                           .start = {line - 1, EP_NO_CODE_COLUMN},
                           .end = {line, 1}};
  add(self, source, mark);
  // Or else llvm-cov could take the line before for a skipped one.
  add(self, source, mask_for(mark));
}

/// Blank lines, and those that a skipped region runs into, are hidden already.
static void note_skipped_lines(struct marker *self, size_t region_count) {
  for (size_t i = 0; i < region_count; ++i) {
    const struct ep_region *it = &self->mapping->regions.items[i];
    uint32_t source = self->mapping->files.items[it->file];
    if (it->kind == EP_SKIPPED && !it->file)
      for (uint32_t line = it->start.line + has_start_to_mask(it);
           line <= it->end.line; ++line)
        ep_add_key(&self->marked, ep_pair(source, line));
  }
}

static void hide_other_lines(struct marker *self, size_t region_count) {
  note_skipped_lines(self, region_count);
  // A macro has the same lines at each of its uses.
  struct ep_table done_until = {0};
  EP_LIST(uint32_t) last_lines = {0};
  uint32_t *last_line = NULL, file = 0;
  for (size_t i = 0; i < region_count; ++i) {
    struct ep_region it = self->mapping->regions.items[i];
    uint32_t source = self->mapping->files.items[it.file];
    if (it.kind >= EP_BRANCH)
      continue;
    if (!last_line || it.file != file) {
      file = it.file;
      uint32_t index = ep_intern(&done_until, ep_pair(source, it.start.line),
                                 (uint32_t)last_lines.count);
      if (index >= last_lines.count)
        EP_APPEND(last_lines, it.start.line);
      last_line = &last_lines.items[index];
    }
    while (*last_line < it.end.line)
      mark_no_code(self, source, ++*last_line);
  }
  free(last_lines.items);
  free(done_until.slots);
}

static void mask_starts(struct marker *self, size_t region_count,
                        const bool *needs_no_mask) {
  const struct ep_mapping *mapping = self->mapping;
  struct ep_table places = {0}, masked = {0};
  for (size_t i = 0; i < region_count; ++i) {
    struct ep_region it = mapping->regions.items[i];
    if (i && (needs_no_mask[i] || !has_start_to_mask(&it)))
      continue;
    uint32_t source = mapping->files.items[it.file];
    uint32_t line = ep_intern(&places, ep_pair(source, it.start.line),
                              (uint32_t)places.count);
    // The first region's start is thus never masked.
    if (ep_add_key(&masked, ep_pair(line, it.start.column)) && i)
      add(self, source, mask_for(it));
  }
  free(places.slots);
  free(masked.slots);
}

void ep_mark_lines(struct ep_mapping *mapping, struct ep_marking marking) {
  size_t region_count = mapping->regions.count;
  uint32_t source = mapping->files.items[0];
  struct marker self = {
      mapping, mapping->regions.items[0].start.line, {0}, {0}};
  uint32_t column =
      marking.is_partial ? EP_PARTIAL_FIRST_LINE_COLUMN : EP_FIRST_LINE_COLUMN;
  add(&self, source,
      (struct ep_region){.kind = EP_GAP,
                         .start = {self.first_line, column},
                         .end = {self.first_line, column + 1},
                         .count = marking.calls});
  for (size_t i = 0; i < marking.lines.count; ++i) {
    struct ep_line line = marking.lines.items[i];
    ep_add_key(&self.marked, ep_pair(line.source, line.number));
    if (line.source != source || line.number != self.first_line ||
        !ep_is_same_count(line.count, marking.calls) ||
        (marking.marks_first_line && line.number > 1))
      mark_code(&self, line);
  }
  hide_other_lines(&self, region_count);
  mask_starts(&self, region_count, marking.needs_no_mask);
  ep_sort_regions(mapping);
  free(self.extra_files.slots);
  free(self.marked.slots);
}

void ep_unmark_lines(struct ep_mapping *mapping, const bool *is_unsound,
                     size_t counter_count) {
  uint64_t *counters = ep_allocate(counter_count, sizeof *counters);
  for (size_t i = 0; i < counter_count; ++i)
    counters[i] = is_unsound[i];
  struct ep_evaluation unsound;
  ep_evaluate(mapping, counters, counter_count, &unsound);

  struct ep_table lines = {0};
  size_t region_count = mapping->regions.count;
  for (size_t i = 0; i < region_count; ++i) {
    struct ep_region *it = &mapping->regions.items[i];
    if (it->start.column != EP_LINE_COLUMN || it->end.line == 1 ||
        !ep_value_of(&unsound, it->count))
      continue;
    ep_add_key(&lines, ep_pair(mapping->files.items[it->file], it->end.line));
    it->kind = EP_SKIPPED;
    it->start.column = EP_NO_CODE_COLUMN;
    it->count = (struct ep_count){0};
    struct ep_region mask = mask_for(*it);
    EP_APPEND(mapping->regions, mask);
  }
  for (size_t i = 1; i < region_count; ++i) {
    struct ep_region it = mapping->regions.items[i];
    if (it.kind == EP_CODE && !it.file &&
        ep_is_before(mapping->regions.items[0].start, it.start) &&
        ep_look_up(&lines, ep_pair(mapping->files.items[0], it.start.line)) !=
            EP_NONE)
      EP_APPEND(mapping->regions, mask_for(it));
  }
  ep_sort_regions(mapping);
  free(lines.slots);
  ep_free_evaluation(&unsound);
  free(counters);
}
