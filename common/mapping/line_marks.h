// Line marks are the regions that the plugin adds to a mapping to say which
// lines are code, and how often each has run. They are shaped so that
// unmodified llvm-cov shows just that.
//
// llvm-cov gives a line the greatest of two kinds of count: that of the region
// that runs into it from above, and those of the regions that start on it. If
// there is neither, the line is not code. So the marks are these:
//
//   line        A gap from far beyond the end of the line before, to column 1.
//               It has the line's count. Those of several functions add up.
//   no code     A skipped region in the same place, which starts sooner. If one
//               instantiation has code on the line, its gap therefore wins.
//   mask        An empty gap where another region starts. llvm-cov still lists
//               and colours that region, but no longer sees it start there.
//   first line  A gap beyond the end of the function's first line, with the
//               count of its calls. llvm-cov needs none, since the function's
//               first region has no mask. It tells us that there are marks.
//
// A function's first region must stay its first. Marks for earlier lines, and
// for the text of macros and included files, go in further files of the mapping
// that no expansion leads to.
//
// Marks are stored in users' binaries and saved reports, so their columns never
// change.

#ifndef EVERPROF_MAPPING_LINE_MARKS_H
#define EVERPROF_MAPPING_LINE_MARKS_H

#include "mapping.h"

/// Where each kind of mark starts. No line is this long.
enum {
  EP_FIRST_LINE_COLUMN = (1 << 27) + 1,
  /// The same, for a function in which some branch is still derived.
  EP_PARTIAL_FIRST_LINE_COLUMN,
  EP_NO_CODE_COLUMN = EP_PARTIAL_FIRST_LINE_COLUMN + 2,
  EP_LINE_COLUMN,
};

static inline bool ep_is_mark(enum ep_region_kind kind,
                              struct ep_position start,
                              struct ep_position end) {
  return start.column >= EP_FIRST_LINE_COLUMN ||
         (kind == EP_GAP && !ep_compare_positions(start, end));
}

struct ep_line {
  uint32_t source; ///< An index into the file names of the translation unit.
  uint32_t number;
  struct ep_count count;
};

/// Sorted by source, and then by number.
typedef EP_LIST(struct ep_line) ep_lines;

struct ep_marking {
  ep_lines lines;
  /// For each region, whether it starts on one of the lines, and never runs
  /// more often than that line.
  const bool *needs_no_mask;
  struct ep_count calls; ///< The count of the first region.
  /// The instantiations of a constructor need not have the same first region,
  /// and llvm-cov would not add theirs up. This gives their first line a mark
  /// anyway.
  bool marks_first_line;
  bool is_partial; ///< Some branch is still derived.
};

/// Marks the lines as code, and all else that the mapping covers as not code.
void ep_mark_lines(struct ep_mapping *mapping, struct ep_marking marking);

/// Marks as not code each line whose count includes one of the counters for
/// which `is_unsound` is set. That has `counter_count` entries.
void ep_unmark_lines(struct ep_mapping *mapping, const bool *is_unsound,
                     size_t counter_count);

#endif
