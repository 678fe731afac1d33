// An anchor ties a stretch to the source. It is an instruction that is the code
// of the line that it comes from, as most are. These are not:
//
// - What only marks or arranges, such as an alloca, a phi or the start of a
// lifetime
// - What has no effect, such as `(void)x`, or the jumps of `do` and `for (;;)`
// - What stands at a closing bracket, which is a jump, a return or a cleanup
// - What stands at `&&` or `||`, so that `&& b` has run only if `b` has
// - A jump or a cleanup that has only kept the position of the code before it

#ifndef EVERPROF_ANCHORS_H
#define EVERPROF_ANCHORS_H

#include "positions.h"

struct ep_function;

struct ep_anchor {
  struct ep_place place;
  uint32_t stretch;
};

typedef EP_LIST(struct ep_anchor) ep_anchor_list;

struct ep_anchors {
  ep_anchor_list all; ///< They are numbered in the order of the code.
  struct ep_anchor_entry *by_position;
  struct ep_anchor_span *tree;
};

/// The lowest and the highest number among some anchors. If there are none,
/// `first` is EP_NONE.
struct ep_anchor_span {
  uint32_t first, last;
};

/// Fills the function's anchors, and notes which stretches have code.
void ep_find_anchors(struct ep_function *function);

/// Finds the anchors in the function's own file from `start` up to `end`, in
/// logarithmic time.
struct ep_anchor_span ep_anchors_between(const struct ep_anchors *anchors,
                                         struct ep_position start,
                                         struct ep_position end);

void ep_free_anchors(struct ep_anchors *anchors);

#endif
