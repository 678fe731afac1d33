// Simulates a run in which every call returns, and every branch goes each way a
// random number of times.
//
// A compiler's expression for some count can be worked out from the simulated
// counters. A stretch that comes out with the same count is one that the
// compiler believes to run just as often. That ties an expression to the code
// where no position can, as inside a macro.

#ifndef EVERPROF_FLOW_SIMULATION_H
#define EVERPROF_FLOW_SIMULATION_H

#include "graph.h"

struct ep_simulation {
  const struct ep_graph *graph;
  uint64_t *of_stretches, *of_counters; ///< The counts, which wrap around.

  // The rest is for simulation.c.
  struct ep_simulated_stretch *notes;
  EP_LIST(uint32_t) order; ///< Each comes before those that it depends on.
  struct ep_simulated_count *sorted;
};

/// Afterwards, what flows into each stretch flows out again.
struct ep_simulation ep_simulate(const struct ep_graph *graph);

/// A compiler's expressions need not follow the flow: they may take no notice
/// that a call never returns. This gives an uncounted edge the count that the
/// compiler believes it to have.
void ep_overrule_edge(const struct ep_simulation *simulation, uint32_t edge,
                      uint64_t count);

/// Has the other stretches agree with those edges. Call it before any search.
void ep_finish_simulation(struct ep_simulation *simulation);

/// These return the first or the last stretch from `low` to `high`, both
/// included, that runs `count` times. They return EP_NONE if there is none, or
/// if `count` is 0.
uint32_t ep_first_with_count(const struct ep_simulation *simulation,
                             uint64_t count, uint32_t low, uint32_t high);
uint32_t ep_last_with_count(const struct ep_simulation *simulation,
                            uint64_t count, uint32_t low, uint32_t high);

void ep_free_simulation(struct ep_simulation *simulation);

#endif
