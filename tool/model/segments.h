// From nested regions to flat segments, and from those to lines. These are
// llvm-cov's rules, for the regions of one function or macro.

#ifndef EVERPROF_MODEL_SEGMENTS_H
#define EVERPROF_MODEL_SEGMENTS_H

#include "model.h"

typedef EP_LIST(struct text_segment) text_segments;
typedef EP_LIST(struct range) ranges;

/// A region that is not a branch.
struct span {
  struct range range;
  uint64_t count;
  enum ep_region_kind kind;
  test_set tests;
};

/// At each position, the innermost span gives the count. The last segment is
/// not code. This sorts the spans, and overwrites some.
text_segments flatten(struct span *spans, size_t count);

/// Makes the text in `holes`, which are sorted and apart, not code.
void cut_holes(text_segments *segments, ranges holes);

/// Calls `visit` for each line that is code, in order.
void visit_lines(text_segments segments,
                 void (*visit)(void *context, struct line line), void *context);

/// The segments of several functions laid over each other, with the sum of
/// their counts. `all` holds one's segments after another's, and is freed.
text_segments overlay(text_segments all);

/// A source's segments, with what it takes for llvm-cov's rules to give just
/// its lines. The caller frees the items.
text_segments segments_with_lines(const struct source *source);

#endif
