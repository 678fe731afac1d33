// The comments by which lcov and gcovr leave code out of a report:
//
//   LCOV_EXCL_LINE                    this line
//   LCOV_EXCL_START, LCOV_EXCL_STOP   from the first, up to the second's line
//
// GCOVR_ can stand for LCOV_. With BR_ after EXCL_, only branches are left out.

#ifndef EVERPROF_MODEL_MARKERS_H
#define EVERPROF_MODEL_MARKERS_H

#include "line_ranges.h"

enum exclusion { EXCLUDES_ALL, EXCLUDES_BRANCHES, EXCLUSIONS };

struct exclusions {
  line_ranges of[EXCLUSIONS];
};

/// A source that cannot be read has none. A marker that lacks its partner
/// excludes nothing, and is named unless `is_quiet`.
struct exclusions read_markers(const char *path, bool is_quiet);

#endif
