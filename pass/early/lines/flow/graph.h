// A function's flow graph. Nothing in this folder knows of LLVM or of clang.
//
// The nodes are stretches. A stretch is a piece of straight code, all of which
// runs equally often however the program ends. Each edge of a branch is a
// stretch too, with no code in it.
//
//   f();           0  COUNTED     call f
//   if (x)         1  AFTER_CALL  load x, branch
//                  2  COUNTED     the true edge
//                  3  EDGE        the false edge
//     y = 1;       4  COUNTED     store y
//   return;        5  JOINED      ret; it runs as often as 3 and 4 together
//
// Stretch 0 is the entry. A stretch comes after all that lead to it, other than
// by closing a loop, and the edges of a branch directly follow the branch.

#ifndef EVERPROF_FLOW_GRAPH_H
#define EVERPROF_FLOW_GRAPH_H

#include "list.h"

enum ep_stretch_kind {
  EP_JOINED,     ///< It runs as often as its sources together.
  EP_COUNTED,    ///< One of the compiler's counters counts it.
  EP_AFTER_CALL, ///< It may run less often than its source, or more.
  EP_EDGE,
};

/// Its links are the numbers of other stretches, or EP_NONE.
struct ep_stretch {
  enum ep_stretch_kind kind;
  uint32_t counter; ///< If it is EP_COUNTED.

  uint32_t next;       ///< The only stretch that follows it.
  uint32_t edge_count; ///< Or else, how many edges follow it.
  uint32_t branch;     ///< For an edge, the stretch that it leaves.
  /// For an edge that is only taken after one of the ways to its branch, that
  /// way.
  uint32_t only_after;
  /// Its sources are the stretches whose `next` it is. They form a list, from
  /// the last to the first.
  uint32_t last_source, earlier_source;

  bool is_quiet;   ///< Nothing in it can fault, or be seen from outside.
  bool is_way_out; ///< It ends by leaving the function, and is no dead end.
  bool has_code;   ///< Some of it belongs to a line.
  bool has_side_entry;
};

/// A way to go that is in no sum, such as from a call to a landing pad. It
/// matters only to what dominates what.
struct ep_side_edge {
  uint32_t from, to;
};

/// In place of the stretch of a counter that is incremented in several.
#define EP_SEVERAL (EP_NONE - 1)

/// It starts as zeros, but for `counter_count`.
struct ep_graph {
  uint32_t counter_count; ///< The compiler's.
  EP_LIST(struct ep_stretch) stretches;
  EP_LIST(struct ep_side_edge) side_edges;
  /// For each counter, the stretch that it counts, or EP_NONE, or EP_SEVERAL.
  uint32_t *counted;
};

/// Both return the number of the new stretch, which is quiet and leads nowhere.
uint32_t ep_add_stretch(struct ep_graph *graph, enum ep_stretch_kind kind);
uint32_t ep_add_edge(struct ep_graph *graph, uint32_t branch);

/// Call this once each stretch has its `next` and its `counter`. It lists the
/// sources, fills `counted`, and gives an edge the counter that directly
/// follows it.
void ep_finish_graph(struct ep_graph *graph);

void ep_free_graph(struct ep_graph *graph);

static inline struct ep_stretch *ep_stretch_at(const struct ep_graph *graph,
                                               uint32_t stretch) {
  return &graph->stretches.items[stretch];
}

static inline uint32_t ep_stretch_count(const struct ep_graph *graph) {
  return (uint32_t)graph->stretches.count;
}

/// The one way into a stretch, or EP_NONE if it has several or none.
static inline uint32_t ep_only_source(const struct ep_graph *graph,
                                      uint32_t stretch) {
  const struct ep_stretch *it = ep_stretch_at(graph, stretch);
  return it->last_source < stretch && !it->has_side_entry &&
                 ep_stretch_at(graph, it->last_source)->earlier_source ==
                     EP_NONE
             ? it->last_source
             : EP_NONE;
}

static inline bool ep_starts_loop(const struct ep_graph *graph,
                                  uint32_t stretch) {
  uint32_t source = ep_stretch_at(graph, stretch)->last_source;
  return source != EP_NONE && source >= stretch;
}

#define EP_FOR_EACH_SOURCE(it, graph, stretch)                                 \
  for (uint32_t it = ep_stretch_at(graph, stretch)->last_source;               \
       (it) != EP_NONE; (it) = ep_stretch_at(graph, it)->earlier_source)

#define EP_FOR_EACH_EDGE(it, graph, stretch)                                   \
  for (uint32_t it = (stretch) + 1;                                            \
       (it) <= (stretch) + ep_stretch_at(graph, stretch)->edge_count; ++(it))

#endif
