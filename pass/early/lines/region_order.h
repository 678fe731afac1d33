// A function's regions in the order in which one reads them, with each macro
// where it is used. Skipped regions and those of MC/DC decisions have no count,
// and are left out.

#ifndef EVERPROF_LINES_REGION_ORDER_H
#define EVERPROF_LINES_REGION_ORDER_H

#include "mapping/mapping.h"

/// Its members are indexes into the mapping's regions.
struct ep_ordered_region {
  uint32_t region;
  /// The innermost region of code around it, or EP_NONE. That may be in the
  /// file where its macro is used.
  uint32_t parent;
  /// In a macro, the expansion in the function's own file that it comes from.
  /// Else EP_NONE, as also in a macro whose use clang has lost.
  uint32_t use;
};

typedef EP_LIST(struct ep_ordered_region) ep_region_order;

/// The caller frees the items.
ep_region_order ep_order_regions(const struct ep_mapping *mapping);

/// The regions in a macro's argument all have the text of its parameter.
static inline bool ep_have_same_text(const struct ep_region *a,
                                     const struct ep_region *b) {
  return a->file == b->file && !ep_compare_positions(a->start, b->start) &&
         !ep_compare_positions(a->end, b->end);
}

#endif
