// Gives a source its lines and segments, from the text of every function and
// macro in it.
//
// A *shape* is the regions that one function, or one use of a macro, has in the
// source. Instantiations with the same shape are added up region by region.
// Those with other shapes, as from `if constexpr` or `#ifdef`, are each turned
// into lines, and added up line by line; so what one skips cannot hide what
// another has run. A function inside another, such as a lambda, takes its text
// away from that one. Functions that share a line give it their highest count.

#ifndef EVERPROF_COVERAGE_LINES_H
#define EVERPROF_COVERAGE_LINES_H

#include "segments.h"

struct shape {
  struct range extent;
  struct span *spans;
  size_t count;
};

/// Those of one source. It starts as zeros.
struct shapes {
  LIST(struct shape) list;
  struct table table;
};

void add_shape(struct shapes *shapes, const struct instantiation *function,
               uint32_t file);

/// Frees the shapes.
void find_lines(struct shapes *shapes, struct source *source,
                bool with_segments);

#endif
