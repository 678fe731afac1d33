// A function's regions in the order in which one reads them, with each macro
// where it is used. Skipped regions and those of MC/DC decisions have no count,
// and are left out.

#ifndef EVERPROF_OUTLINE_H
#define EVERPROF_OUTLINE_H

#include "mapping.h"

/// Its members are indexes into the mapping's regions.
struct ep_item {
  uint32_t region;
  /// The innermost region of code around it, or EP_NONE. That may be in the
  /// file where its macro is used.
  uint32_t parent;
  /// In a macro, the expansion in the function's own file that it comes from.
  /// Else EP_NONE, as also in a macro whose use clang has lost.
  uint32_t use;
};

typedef EP_LIST(struct ep_item) ep_outline;

/// The caller frees the items.
ep_outline ep_make_outline(const struct ep_mapping *mapping);

/// The regions in a macro's argument all have the text of its parameter.
static inline bool ep_have_same_text(const struct ep_region *a,
                                     const struct ep_region *b) {
  return a->file == b->file && !ep_compare_positions(a->start, b->start) &&
         !ep_compare_positions(a->end, b->end);
}

#endif
