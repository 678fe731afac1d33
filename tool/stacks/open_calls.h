// The calls that were begun and never finished, as one set of counts has them.
// The other files here say which of those are on a stack, and in what order:
//
//   call_graph.h  which function each of them has called
//   left_calls.h  which an exception, longjmp or exit has left behind
//   stacks.h      how the rest fit together

#ifndef EVERPROF_STACKS_OPEN_CALLS_H
#define EVERPROF_STACKS_OPEN_CALLS_H

#include "model/paths.h"
#include "profile/counts.h"

#include "mapping/call_sites.h"

/// A number that is known only so well, since its program is running.
struct bounds {
  uint64_t least, most;
};

/// A line that has open calls.
struct open_site {
  struct ep_call_site calls;
  const struct source_path *file;
  uint32_t function;
  uint64_t begun;
  struct bounds open;
  EP_LIST(struct lane_share {
    uint32_t lane; ///< From 1.
    uint64_t open;
  })
  lanes;

  uint32_t callee;  ///< The function that it is in the middle of, or EP_NONE.
  uint64_t live;    ///< How many may be on a stack.
  bool is_doubtful; ///< There are signs that fewer are.
};

struct open_function {
  const char *name, *module;
  uint64_t name_hash, function_hash;
  struct ep_mapping mapping;
  struct bounds caught;
  /// Beyond the calls that it has begun, as from setjmp and fork.
  uint64_t extra_returns;
  uint32_t first_site, site_count;
  uint32_t group; ///< See call_graph.h.
};

/// It starts as zeros.
struct open_calls {
  EP_LIST(struct open_function) functions;
  EP_LIST(struct open_site) sites;
  /// Some function that has run does not list its calls.
  const char *module_without_sites;
};

struct counted_module {
  const char *path;
  struct coverage_map *map;
  /// Two readings of a program that is running, or else the same twice. A call
  /// is open only if it was all the time between them.
  const struct counts *earlier, *later;
  bool has_hits;
};

void add_open_calls(struct open_calls *self, struct counted_module module,
                    struct paths *paths);

/// Notes which of a module's open calls one lane has by itself.
void add_lane_shares(struct open_calls *self, const char *module, uint32_t lane,
                     const struct counts *counts);

void free_open_calls(struct open_calls *self);

static inline uint64_t minus(uint64_t a, uint64_t b) { return a - MIN(a, b); }

#endif
