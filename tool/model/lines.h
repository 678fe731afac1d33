// Gives a source its lines and segments, from the text of every function and
// macro in it.
//
// A measured function lists its lines, as line marks. Their counts are added
// up, but a line on which functions start has at least the calls of each.
//
// Segments, and the lines of other functions, come from regions. A *shape* is
// the regions that one function, or one use of a macro, has in the source.
// Instantiations with the same shape are added up region by region. Those with
// other shapes, as from `if constexpr` or `#ifdef`, are each turned into lines,
// and added up line by line; so what one skips cannot hide what another has
// run. A function inside another, such as a lambda, takes its text away from
// that one. Functions that share a line give it their highest count.

#ifndef EVERPROF_MODEL_LINES_H
#define EVERPROF_MODEL_LINES_H

#include "segments.h"

struct shape {
  struct range extent;
  struct span *spans;
  size_t count;
  bool has_marks; ///< Its function has, so it gives no lines.
};

/// What one function, or one family of shapes, gives a line.
struct share {
  struct line line;
  /// The counts of one family are added, and the greatest of those sums is
  /// taken.
  size_t family;
};

typedef EP_LIST(struct share) share_list;

/// Those of one source. It starts as zeros.
struct shapes {
  EP_LIST(struct shape) list;
  struct table table;
  share_list marked_lines;
};

void add_shape(const struct model *model, struct shapes *shapes,
               const struct instantiation *function, uint32_t file);

/// Frees the shapes.
void find_lines(const struct model *model, struct shapes *shapes,
                struct source *source);

#endif
