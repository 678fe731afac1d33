// A function's regions in the order in which one reads them: each macro where
// it is used, and with a mark at the start of each line of the function's own
// file. Regions for MC/DC decisions have no count, and are left out.

#ifndef EVERPROF_OUTLINE_H
#define EVERPROF_OUTLINE_H

#include "mapping.h"

struct ep_range {
  struct ep_position start, end;
};

static inline struct ep_range ep_text_of(const struct ep_region *region) {
  return (struct ep_range){region->start, region->end};
}

/// Code at a region's last character is mostly what its closing brace cleans
/// up, on the way out of other regions too.
static inline struct ep_range ep_without_brace(struct ep_range range) {
  range.end.column -= range.end.column > 0;
  return range;
}

static inline bool ep_is_same_count(struct ep_count a, struct ep_count b) {
  return a.kind == b.kind && a.index == b.index;
}

struct ep_item {
  /// An index into the mapping's regions. For a line, it is the region from
  /// which llvm-cov takes the count at the line's start.
  uint32_t region;
  uint32_t line; ///< 0 for a region.
  /// For a region, the innermost code around it, or EP_NONE. That may be in the
  /// file where its macro is used.
  uint32_t parent;
  /// In a macro, the expansion in the function's own file that it comes from.
  /// Else EP_NONE.
  uint32_t use;
};

typedef EP_LIST(struct ep_item) ep_outline;

/// Lines that llvm-cov gives no count, such as comments, get no mark. The
/// caller frees the items.
ep_outline ep_make_outline(const struct ep_mapping *mapping);

#endif
