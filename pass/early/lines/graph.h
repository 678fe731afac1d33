// A function as a graph of stretches. A stretch is a piece of straight code all
// of which runs equally often, however the program ends. Each edge of a branch
// is a stretch too, with no code in it.
//
//   f();           0  COUNTED     call f
//   if (x)         1  AFTER_CALL  load x, branch
//                  2  COUNTED     the true edge
//                  3  EDGE        the false edge
//     y = 1;       4  COUNTED     store y
//   return;        5  JOINED      ret; it runs as often as 3 and 4 together
//
// Stretches are numbered in the order of order.h.

#ifndef EVERPROF_GRAPH_H
#define EVERPROF_GRAPH_H

#include "anchors.h"
#include "ir/cycles.h"
#include "paths.h"

enum ep_stretch_kind {
  EP_JOINED,     ///< It runs as often as those before it together.
  EP_COUNTED,    ///< One of clang's counters counts it.
  EP_AFTER_CALL, ///< This and the next can only be counted by a new counter.
  EP_EDGE,
};

/// Where a new counter would count a stretch.
struct ep_site {
  /// The instruction that the increment goes before; or with `target`, the
  /// terminator on whose edge it goes.
  LLVMValueRef instruction;
  LLVMBasicBlockRef target;
  /// For the false side of a ?: that became a select: its condition, as 0 or 1.
  LLVMValueRef unless;
  /// In shared cleanups, the destination, and the slot or phi that holds it.
  LLVMValueRef destination, holder;
};

/// Its links are the numbers of other stretches, or EP_NONE.
struct ep_stretch {
  enum ep_stretch_kind kind;
  uint32_t counter; ///< If it is EP_COUNTED.
  struct ep_site site;

  uint32_t next;       ///< The only one that follows it.
  uint32_t edge_count; ///< Or else, the edges that directly follow it.
  uint32_t branch;     ///< For an edge, the stretch that it leaves.
  /// Those whose `next` this is form a list, from the last to the first.
  uint32_t last_source, earlier_source;
  uint32_t twin; ///< The same code, for a later destination of cleanups.

  LLVMValueRef last; ///< The instruction that ends it; null for an edge.
  bool has_pending_cleanups; ///< It may have, at its start.
  bool is_quiet;             ///< All its instructions are: see calls.h.
  uint32_t first_anchor;     ///< How many firm anchors come before it.
};

struct ep_graph {
  EP_LIST(struct ep_stretch) stretches;
  struct ep_anchors anchors;
  uint32_t counter_count;
  uint32_t *counted; ///< For each of clang's counters, its stretch or EP_NONE.
};

/// `body_line` is where the mapping has the function's opening brace. Fails if
/// a counter is out of range or counts several stretches. Free the graph in
/// either case.
bool ep_build_graph(LLVMValueRef function, uint32_t counter_count,
                    uint32_t body_line, const struct ep_cycles *tail_cycles,
                    struct ep_graph *graph);

void ep_free_graph(struct ep_graph *graph);

/// Where one of clang's counters is incremented. EP_NONE for any other count,
/// and for a counter that clang has left out.
static inline uint32_t ep_counted_by(const struct ep_graph *graph,
                                     struct ep_count count) {
  return count.kind == EP_COUNTER && count.index < graph->counter_count
             ? graph->counted[count.index]
             : EP_NONE;
}

/// Whether there is a firm anchor of that number, and it is in the stretch.
static inline bool ep_has_anchor(const struct ep_graph *graph, uint32_t stretch,
                                 uint32_t anchor) {
  return anchor < graph->anchors.firm.all.count &&
         graph->anchors.firm.all.items[anchor].stretch == stretch;
}

static inline bool ep_is_end(const struct ep_stretch *stretch) {
  return stretch->next == EP_NONE && !stretch->edge_count;
}

/// Whether it is an end that returns or jumps, as opposed to a dead end.
bool ep_is_way_out(const struct ep_stretch *stretch);

#define EP_FOR_EACH_SOURCE(it, graph, stretch)                                 \
  for (uint32_t it = (graph)->stretches.items[stretch].last_source;            \
       (it) != EP_NONE; (it) = (graph)->stretches.items[it].earlier_source)

#define EP_FOR_EACH_EDGE(it, graph, stretch)                                   \
  for (uint32_t it = (stretch) + 1;                                            \
       (it) <= (stretch) + (graph)->stretches.items[stretch].edge_count;       \
       ++(it))

#endif
