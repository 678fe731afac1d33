// Has llvm-cov give each line its own count. It takes the greatest of the
// counts of the regions that start on a line, and of the one that runs into it
// from above. So a tiny gap region is put in, from far beyond the end of the
// line before. Gaps are not listed as regions, so those stay as they were.
//
// Every line gets one, whether its count has changed or not. llvm-cov adds up
// the instantiations of a template only where their regions are the same.

#ifndef EVERPROF_GAPS_H
#define EVERPROF_GAPS_H

#include "ir/coverage_records.h"
#include "measure.h"

void ep_add_gaps(struct ep_mapping *mapping, const ep_lines *lines);

/// A macro can leave a region empty, or two with the same text. llvm-cov
/// would give their line the count of the region around, or the sum of the two.
/// This has such regions end a column later.
void ep_separate_regions(struct ep_mapping *mapping);

/// The text of a function or of a macro, if it has several lines.
struct ep_extent {
  uint32_t file; ///< Among those of the translation unit.
  struct ep_range range;
};

typedef EP_LIST(struct ep_extent) ep_extents;

/// The caller frees the items.
ep_extents ep_find_extents(const ep_records *records);

/// Lambdas, local classes and macros within a function have their own counts,
/// which its gaps would hide. This takes those gaps out again.
void ep_drop_nested_gaps(struct ep_mapping *mapping, const ep_extents *extents);

/// From a function's opening brace to its closing one. A constructor has
/// regions before that too.
struct ep_range ep_body_of(const struct ep_mapping *mapping);

#endif
