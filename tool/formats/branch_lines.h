// Other tools' formats give each branch to a line of code, and their readers
// insist that a line has run just if one of its branches has been reached.
//
// So a `case` goes to the line of its `switch`, as with gcov. Any other branch
// that does not fit its own line, as after a kill, goes to the nearest that it
// does fit.

#ifndef EVERPROF_FORMATS_BRANCH_LINES_H
#define EVERPROF_FORMATS_BRANCH_LINES_H

#include "model/model.h"

typedef EP_LIST(struct placed_branch {
  uint32_t line; ///< An index into the source's lines.
  const struct outcomes *outcomes;
}) placed_branches;

/// The index of the last line of code up to `number`, or else of the first. The
/// source must have one.
uint32_t line_up_to(const struct source *source, uint32_t number);

/// They are sorted by line. The caller frees the items.
placed_branches place_branches(const struct source *source);

/// For each of the source's lines, the outcomes there. The caller frees them.
struct ratio *branches_by_line(const struct source *source);

#endif
