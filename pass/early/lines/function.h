// What the steps of lines.c know of the function that is being measured. Each
// member is filled by the step whose header defines its type.

#ifndef EVERPROF_LINES_FUNCTION_H
#define EVERPROF_LINES_FUNCTION_H

#include "anchors.h"
#include "flow/simulation.h"
#include "flow/sums.h"
#include "mapping/evaluate.h"
#include "positions.h"
#include "region_order.h"
#include "stretches.h"

struct ep_function {
  LLVMValueRef code;
  struct ep_mapping *mapping;
  struct ep_stretches stretches;
  const struct ep_graph *graph; ///< That of `stretches`.
  struct ep_locator locator;
  ep_region_order region_order;
  uint32_t entry; ///< The stretch that counts the function's calls.
  struct ep_anchors anchors;
  struct ep_simulation simulation;
  struct ep_evaluation simulated; ///< Clang's expressions, in that run.
  struct ep_sums sums;
};

/// What one of clang's counts comes to in the simulated run. It is 0 for dead
/// code.
static inline uint64_t ep_simulated(const struct ep_function *function,
                                    struct ep_count count) {
  return ep_value_of(&function->simulated, count);
}

/// The one stretch in which one of clang's counters is incremented. EP_NONE for
/// any other count, and for a counter that clang has left out or has copied.
static inline uint32_t ep_counted_by(const struct ep_graph *graph,
                                     struct ep_count count) {
  return count.kind == EP_COUNTER && count.index < graph->counter_count &&
                 graph->counted[count.index] != EP_SEVERAL
             ? graph->counted[count.index]
             : EP_NONE;
}

#endif
