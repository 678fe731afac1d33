// An anchor ties a stretch to the source: it is an instruction that says which
// line and column it comes from.
//
// Jumps, stores to local variables and the load of a function's result are only
// hints. Whether clang emits them depends on the optimisation level, and a jump
// often has the position of whatever came before it. Other anchors are firm.

#ifndef EVERPROF_ANCHORS_H
#define EVERPROF_ANCHORS_H

#include "mapping.h"

#include <llvm-c/Types.h>

struct ep_anchor {
  struct ep_position position; ///< Zeros if it is in another file.
  uint32_t stretch;
  bool is_hidden; ///< It says nothing of how often its line runs: no search
                  ///< finds it.
};

/// They are numbered in the order of the code.
struct ep_anchor_table {
  EP_LIST(struct ep_anchor) all;
  struct ep_anchor_entry *by_position;
  struct ep_anchor_span *tree;
};

struct ep_anchors {
  LLVMMetadataRef file; ///< The function's.
  /// What to add to a line of the code to get that of the mapping, which takes
  /// no notice of `#line`. It may wrap around.
  uint32_t line_shift;
  struct ep_anchor_table firm, hints;
};

/// The lowest and the highest number among some anchors. If there are none,
/// `first` is EP_NONE.
struct ep_anchor_span {
  uint32_t first, last;
};

/// Zeros if the instruction has no position in the function's file.
struct ep_position ep_position_of(const struct ep_anchors *anchors,
                                  LLVMValueRef instruction);

/// Whether this reads one of the flags that tell clang's code if an object is
/// there to be destroyed.
bool ep_loads_flag(LLVMValueRef value);

/// Adds the instruction to the table that it belongs in, if any.
void ep_add_anchor(struct ep_anchors *anchors, LLVMValueRef instruction,
                   struct ep_anchor anchor);

/// Call this after the last addition, and before the first search.
void ep_index_anchors(struct ep_anchors *anchors);

/// Finds those from `start` up to `end`, in logarithmic time.
struct ep_anchor_span ep_find_anchors(const struct ep_anchor_table *table,
                                      struct ep_position start,
                                      struct ep_position end);

void ep_free_anchors(struct ep_anchors *anchors);

#endif
