// Finds the stretch that runs as often as some point of the source is reached.
// Each function returns EP_NONE if it finds none.

#ifndef EVERPROF_SEARCH_H
#define EVERPROF_SEARCH_H

#include "labels.h"
#include "outline.h"

struct ep_search {
  const struct ep_graph *graph;
  /// Clang sees that some calls never return, but not others. So a region can
  /// lack a stretch in the run with failures, and have one in the run without.
  const struct ep_labels *labels, *spare_labels;
};

/// These search the stretches from `low` to `high`, both included, for one that
/// has the label of a count.
uint32_t ep_find_first(struct ep_search search, struct ep_count count,
                       uint32_t low, uint32_t high);
uint32_t ep_find_last(struct ep_search search, struct ep_count count,
                      uint32_t low, uint32_t high);

static inline uint32_t ep_last_stretch(struct ep_search search) {
  return (uint32_t)search.graph->stretches.count - 1;
}

/// The stretch of a firm anchor, or the function's last if there is none of
/// that number.
uint32_t ep_stretch_of(struct ep_search search, uint32_t anchor);

struct ep_anchor_span ep_anchors_in(struct ep_search search,
                                    struct ep_range range);

/// One with the label, from which no other firm anchor is passed on the way to
/// this one. It need not be the anchor's own, which may be in a loop, say.
uint32_t ep_find_before(struct ep_search search, uint32_t anchor,
                        struct ep_count count);

/// That of the first hint in the range, if it has the label.
uint32_t ep_find_hinted(struct ep_search search, struct ep_range range,
                        struct ep_count count);

/// The earliest that can stand for a point with no code, which lies in `range`.
/// EP_NONE if no code in the range comes before it.
uint32_t ep_earliest_at(struct ep_search search, struct ep_range range,
                        struct ep_position point);

/// The first with the label, from which no firm anchor is passed on the way to
/// `stretch`. This gives `stretch` itself if there is no other.
uint32_t ep_rewind(struct ep_search search, uint32_t stretch,
                   struct ep_count count);

/// Whether the code from one firm anchor to another is only entered at the
/// first.
bool ep_has_one_entry(struct ep_search search, struct ep_anchor_span span);

#endif
