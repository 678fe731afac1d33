#include "positions.h"

#include "calls.h"
#include "gaps.h"
#include "ir/edit.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>

static bool has_line(struct ep_range range, uint32_t line) {
  return range.start.line <= line && line <= range.end.line;
}

static bool lacks_columns(LLVMValueRef function) {
  bool has_lines = false;
  EP_FOR_EACH_INSTRUCTION (it, function) {
    if (LLVMGetDebugLocColumn(it))
      return false;
    has_lines |= LLVMGetDebugLocLine(it) != 0;
  }
  return has_lines;
}

static bool returns_within(const struct ep_graph *graph,
                           struct ep_range range) {
  for (size_t i = 0; i < graph->stretches.count; ++i) {
    LLVMValueRef last = graph->stretches.items[i].last;
    uint32_t line = LLVMIsAReturnInst(last)
                        ? ep_position_of(&graph->anchors, last).line
                        : 0;
    if (line && !has_line(range, line))
      return false;
  }
  return true;
}

static bool has_code_in_comments(const struct ep_graph *graph,
                                 const struct ep_mapping *mapping) {
  for (size_t i = 0; i < mapping->regions.count; ++i) {
    const struct ep_region *region = &mapping->regions.items[i];
    if (region->kind == EP_SKIPPED && !region->file &&
        ep_find_anchors(&graph->anchors.firm, region->start, region->end)
                .first != EP_NONE)
      return true;
  }
  return false;
}

static bool ends_by_line(const struct ep_graph *graph, uint32_t line) {
  const struct ep_anchor_table *hints = &graph->anchors.hints;
  return !hints->all.count ||
         hints->all.items[hints->all.count - 1].position.line <= line;
}

/// A constructor's default initialisers may well be in a header, so this does
/// not look before the first code of its body.
static bool calls_from_elsewhere(const struct ep_graph *graph) {
  bool has_begun = false;
  for (size_t i = 0; i < graph->stretches.count; ++i) {
    LLVMValueRef last = graph->stretches.items[i].last;
    if (!last || !ep_is_barrier(last) || !LLVMGetDebugLocColumn(last))
      continue;
    if (ep_position_of(&graph->anchors, last).line)
      has_begun = true;
    else if (has_begun)
      return true;
  }
  return false;
}

enum ep_positions ep_check_positions(LLVMValueRef function,
                                     const struct ep_graph *graph,
                                     const struct ep_mapping *mapping) {
  if (lacks_columns(function))
    return EP_POSITIONS_LACK_COLUMNS;
  struct ep_range body = ep_body_of(mapping);
  bool is_shifted = graph->anchors.line_shift != 0;
  if (is_shifted && (body.start.line == body.end.line ||
                     ends_by_line(graph, body.start.line)))
    return EP_POSITIONS_AT_MACRO;
  if (!returns_within(graph, body) || has_code_in_comments(graph, mapping))
    return EP_POSITIONS_DIFFER;
  return calls_from_elsewhere(graph) ? EP_SOME_POSITIONS_DIFFER
                                     : EP_POSITIONS_AGREE;
}
