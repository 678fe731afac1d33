// Finds where in the source an instruction comes from. Its debug location says
// so, but names files in its own way and obeys `#line`, which mappings do not.

#ifndef EVERPROF_LINES_POSITIONS_H
#define EVERPROF_LINES_POSITIONS_H

#include "ir/sources.h"
#include "mapping/note.h"

struct ep_place {
  uint32_t source; ///< EP_NONE if it is not in the function's text.
  struct ep_position position;
};

struct ep_locator {
  struct ep_sources *sources;
  uint32_t source;            ///< The function's own.
  const struct ep_text *text; ///< Of that source. It may be null.

  LLVMMetadataRef file; ///< What locations call it.
  uint32_t first_line, last_line;
  bool is_in_macro; ///< All the function's text comes from one use of a macro.

  // The rest is for positions.c.
  const struct ep_mapping *mapping;
  uint32_t line_shift; ///< From a location's line to ours. It may wrap around.
  EP_LIST(struct ep_renamed_line) renamed_lines;
  uint32_t latest_line;
  struct ep_table widest_files; ///< By source.
  struct ep_line_span *spans;   ///< For each of the mapping's files.
};

/// Returns EP_MEASURED, or why the function's code cannot be tied to its text.
/// Free the locator in either case.
enum ep_note ep_make_locator(struct ep_locator *locator, LLVMValueRef function,
                             const struct ep_mapping *mapping,
                             struct ep_sources *sources);

/// If several lines go by one name and number, the choice depends on the latest
/// call, so it is best to ask in the order of the code.
struct ep_place ep_locate(struct ep_locator *locator, LLVMValueRef instruction);

void ep_free_locator(struct ep_locator *locator);

#endif
