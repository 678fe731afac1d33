#include "repairs.h"

#include "base/base.h"
#include "branches.h"
#include "ir/cxx_api.h"
#include "ir/edit.h"
#include "ir/intrinsics.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>

/// For each file, the region that expands to it, or EP_NONE.
static uint32_t *find_expansions(const struct ep_mapping *mapping) {
  uint32_t *expansions = ep_nones(mapping->files.count);
  EP_FOR_EACH (it, mapping->regions)
    if (it->kind == EP_EXPANSION && it->expanded_file > it->file)
      expansions[it->expanded_file] = (uint32_t)(it - mapping->regions.items);
  return expansions;
}

///   int f(int x) {
///   #include <step.inc>      from a system folder
///   }
///
/// Clang 19 lists the included file, but writes no regions for it, not even
/// their number. So those of each later file are read as an earlier one's.
/// Those of an included file would have started at its very start.
static void realign_files(struct ep_mapping *mapping,
                          struct ep_sources *sources) {
  struct ep_region *regions = mapping->regions.items;
  size_t count = mapping->regions.count;
  uint32_t missing =
      (uint32_t)mapping->files.count - 1 - regions[count - 1].file;
  if (!missing)
    return;
  uint32_t *expansions = find_expansions(mapping), shift = 0;
  for (size_t i = 0, read_as = 0; i < count; ++i) {
    bool is_first = regions[i].file != read_as;
    read_as = regions[i].file;
    while (is_first && shift < missing && regions[i].start.column > 1 &&
           expansions[read_as + shift] != EP_NONE) {
      const struct ep_region *use = &regions[expansions[read_as + shift]];
      if (!ep_directive_on(ep_text_of(sources, mapping->files.items[use->file]),
                           use->start.line))
        break;
      ++shift;
    }
    regions[i].file += shift;
  }
  free(expansions);
}

/// Gaps give lines their counts, which marks will do. An expansion that leads
/// to no region has no count.
static void drop_needless_regions(struct ep_mapping *mapping) {
  bool *has_regions = ep_allocate(mapping->files.count, sizeof(bool));
  EP_FOR_EACH (it, mapping->regions)
    has_regions[it->file] = true;
  size_t kept = 0;
  EP_FOR_EACH (it, mapping->regions) {
    bool is_first = !kept || mapping->regions.items[kept - 1].file != it->file;
    if (is_first || (it->kind != EP_GAP && (it->kind != EP_EXPANSION ||
                                            has_regions[it->expanded_file])))
      mapping->regions.items[kept++] = *it;
  }
  mapping->regions.count = kept;
  free(has_regions);
}

/// The regions of a lambda in a macro's argument all have the text of the
/// parameter. The one that counts its calls must be the first.
static void put_calls_first(struct ep_mapping *mapping, struct ep_count calls) {
  struct ep_region *first = mapping->regions.items;
  EP_FOR_EACH (it, mapping->regions) {
    if (it->file || ep_compare_positions(it->start, first->start))
      return;
    if (it->kind == EP_CODE && ep_is_same_count(it->count, calls)) {
      struct ep_region other = *first;
      *first = *it;
      *it = other;
      return;
    }
  }
}

bool ep_move_to_use(struct ep_mapping *mapping, LLVMMetadataRef subprogram,
                    struct ep_sources *sources) {
  uint32_t source = ep_add_source(sources, LLVMDIScopeGetFile(subprogram));
  const struct ep_text *text = ep_text_of(sources, source);
  if (!text || text->has_line_directive || !ep_line_of_body(subprogram))
    return false;
  // Reports know a function by where it starts, and one use may define several.
  // So each gets a column of its own, beyond the end of the line.
  enum { FIRST_COLUMN = 1000, COLUMNS = 4000 };
  struct ep_position defined = mapping->regions.items->start;
  struct ep_position start = {
      ep_line_of_body(subprogram),
      FIRST_COLUMN + (defined.line * 97 + defined.column) % COLUMNS};

  EP_APPEND(mapping->files, 0);
  memmove(mapping->files.items + 1, mapping->files.items,
          (mapping->files.count - 1) * sizeof *mapping->files.items);
  mapping->files.items[0] = source;
  EP_FOR_EACH (it, mapping->regions) {
    ++it->file;
    it->expanded_file += it->kind == EP_EXPANSION;
  }
  EP_APPEND(mapping->regions,
            (struct ep_region){.kind = EP_EXPANSION,
                               .start = start,
                               .end = {start.line, start.column + 1},
                               .expanded_file = 1});
  ep_sort_regions(mapping);
  return true;
}

void ep_repair_files(struct ep_mapping *mapping, LLVMValueRef increment,
                     struct ep_sources *sources) {
  realign_files(mapping, sources);
  put_calls_first(
      mapping, (struct ep_count){EP_COUNTER, (uint32_t)ep_constant_operand(
                                                 increment, EP_INDEX_OPERAND)});
}

///   #define BLANK(c) ((c) == ' ')
///   #define SKIPPABLE(c) BLANK(c)
///   while (SKIPPABLE(*p))
///
/// SKIPPABLE has no region, and so no file. BLANK has, but nothing leads to it.
void ep_restore_expansions(struct ep_function *function) {
  struct ep_mapping *mapping = function->mapping;
  drop_needless_regions(mapping);
  uint32_t *roots = find_expansions(mapping);
  for (uint32_t i = 0; i < mapping->files.count; ++i)
    roots[i] =
        roots[i] == EP_NONE ? i : roots[mapping->regions.items[roots[i]].file];

  size_t count = mapping->regions.count;
  for (size_t i = 0; i < count; ++i) {
    uint32_t root = roots[mapping->regions.items[i].file];
    if (!root || !roots[root])
      continue;
    struct ep_position start = ep_position_of_condition(function, (uint32_t)i);
    if (start.line < mapping->regions.items->start.line)
      continue;
    roots[root] = 0;
    EP_APPEND(mapping->regions,
              (struct ep_region){.kind = EP_EXPANSION,
                                 .start = start,
                                 .end = {start.line, start.column + 1},
                                 .expanded_file = root});
  }
  if (mapping->regions.count > count)
    ep_sort_regions(mapping);
  free(roots);
}

void ep_move_branches_to_conditions(
    struct ep_function *function, const struct ep_position *counter_positions) {
  struct ep_region *regions = function->mapping->regions.items;
  for (size_t i = 0; i < function->region_order.count; ++i) {
    struct ep_ordered_region item = function->region_order.items[i];
    struct ep_region *it = &regions[item.region];
    // A condition of MC/DC has to stay inside its decision.
    if (it->kind != EP_BRANCH || item.use == EP_NONE)
      continue;
    struct ep_position start = ep_position_of_condition(function, item.region);
    struct ep_branch_edges edges = ep_find_branch_edges(function, item.region);
    // The second counter of && or || has no token, and follows the first.
    for (uint32_t back = 2; edges.counted != EP_NONE && back--;)
      if (edges.own_count.index >= back &&
          counter_positions[edges.own_count.index - back].line)
        start = counter_positions[edges.own_count.index - back];
    if (start.line <= regions[item.use].start.line)
      continue;
    size_t length = strcspn(ep_text_at(function->locator.text, start), "\r\n");
    it->file = 0;
    it->start = start;
    it->end = (struct ep_position){
        start.line, start.column + (length ? (uint32_t)length : 1)};
  }
}
