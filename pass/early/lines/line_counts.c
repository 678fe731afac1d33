#include "line_counts.h"

#include "base/base.h"
#include "flow/entries.h"
#include "ir/edit.h"
#include "mapping/line_marks.h"

#include <llvm-c/Core.h>

struct counter {
  const struct ep_function *function;
  struct ep_dominance *tree;
  ep_lines lines;
  EP_LIST(struct ep_entries) entries; ///< For each of the lines.
  struct ep_table own_lines;          ///< Finds those in the own file.
};

static int compare_lines(const void *left, const void *right) {
  struct ep_place a = ((const struct ep_anchor *)left)->place,
                  b = ((const struct ep_anchor *)right)->place;
  return EP_COMPARE(ep_pair(a.source, a.position.line),
                    ep_pair(b.source, b.position.line));
}

static void count_each_line(struct counter *self,
                            const ep_anchor_list *anchors) {
  EP_LIST(uint32_t) set = {0};
  EP_FOR_EACH (it, *anchors) {
    if (it->stretch != EP_NONE)
      EP_APPEND(set, it->stretch);
    if (it + 1 != EP_END(*anchors) && !compare_lines(it, it + 1))
      continue;
    struct ep_entries entries = ep_count_entries(
        &self->function->sums, self->tree, set.items, set.count);
    if (it->place.source == self->function->locator.source)
      ep_intern(&self->own_lines, it->place.position.line,
                (uint32_t)self->lines.count);
    EP_APPEND(self->entries, entries);
    EP_APPEND(self->lines,
              (struct ep_line){it->place.source, it->place.position.line,
                               entries.count});
    set.count = 0;
  }
  free(set.items);
}

/// No mask can hide where an empty region starts, so each gets a column. Only
/// the innermost of those that start together shows, so the first stays
/// shortest.
static void widen_empty_regions(struct ep_mapping *mapping) {
  for (size_t i = 0; i < mapping->regions.count; ++i) {
    struct ep_region *it = &mapping->regions.items[i];
    if (it->kind <= EP_EXPANSION && !ep_compare_positions(it->start, it->end))
      it->end.column += i ? 2 : 1;
  }
}

static uint64_t hash_text(const struct ep_region *region) {
  return ep_hash(ep_hash(0, ep_pair(region->start.line, region->start.column)),
                 ep_pair(region->end.line, region->end.column));
}

/// llvm-cov shows a region's own count only where it sees the region start, so
/// those that cannot raise the count of their line are left without a mask. It
/// would add up two that have the same text.
static bool *find_harmless_starts(const struct counter *self,
                                  const uint32_t *stretches) {
  const struct ep_mapping *mapping = self->function->mapping;
  bool *is_harmless = ep_allocate(mapping->regions.count, sizeof(bool));
  struct ep_table texts = {0};
  for (uint32_t i = 0; i < mapping->regions.count; ++i) {
    const struct ep_region *it = &mapping->regions.items[i];
    if (it->file || it->kind != EP_CODE)
      continue;
    uint32_t line = ep_look_up(&self->own_lines, it->start.line);
    uint32_t twin = ep_intern(&texts, hash_text(it), i);
    is_harmless[twin] =
        twin == i && line < self->entries.count &&
        ep_runs_once_per_entry(self->function->graph, self->tree,
                               self->entries.items[line], stretches[i]);
  }
  free(texts.slots);
  return is_harmless;
}

/// A lambda or a macro's function is left out: marks add up, and its first line
/// is one of another function too.
static bool may_be_instantiation(const struct ep_function *function) {
  const char *name = LLVMGetValueName2(function->code, &(size_t){0});
  return LLVMGetLinkage(function->code) != LLVMExternalLinkage &&
         !function->locator.is_in_macro &&
         (ep_starts_with(name, "_ZN") || ep_starts_with(name, "??0")) &&
         !strstr(name, "closure");
}

void ep_count_lines(const struct ep_function *function, ep_anchor_list *anchors,
                    const uint32_t *region_stretches, bool is_partial) {
  struct ep_mapping *mapping = function->mapping;
  // A function's first line is code, whatever it has on it.
  EP_APPEND(*anchors, (struct ep_anchor){{function->locator.source,
                                          mapping->regions.items->start},
                                         function->entry});
  EP_SORT(*anchors, compare_lines);
  struct counter self = {function, .tree = ep_find_dominators(function->graph)};
  count_each_line(&self, anchors);

  widen_empty_regions(mapping);
  bool *is_harmless = find_harmless_starts(&self, region_stretches);
  ep_mark_lines(
      mapping, (struct ep_marking){self.lines, is_harmless,
                                   function->sums.of_stretches[function->entry],
                                   may_be_instantiation(function), is_partial});
  free(is_harmless);
  free(self.tree);
  free(self.lines.items);
  free(self.entries.items);
  free(self.own_lines.slots);
}
