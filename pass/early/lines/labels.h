// Labels tell which stretch a region stands for where positions cannot, as
// inside a macro.
//
// Imagine a run in which every call returns, and every branch goes each way a
// random number of times. A stretch's label is how often it would run, and a
// region's is what clang's expression for it would give. Where the two are
// equal, the stretch is one that clang believes to run as often as the region.

#ifndef EVERPROF_LABELS_H
#define EVERPROF_LABELS_H

#include "evaluate.h"
#include "lost_counters.h"

struct ep_labels {
  uint64_t *of_stretches, *of_counters;
  struct ep_evaluation evaluation;
  struct ep_label_entry *sorted;
  size_t count;
  /// No stretch has the label of the dead code after such a loop.
  bool has_endless_loop;
};

/// Whether the run ever takes a branch to a call that never returns.
enum ep_run { EP_RUN_WITH_FAILURES, EP_RUN_WITHOUT_FAILURES };

void ep_label(const struct ep_graph *graph, const struct ep_mapping *mapping,
              const ep_lost_counters *lost, enum ep_run run,
              struct ep_labels *labels);

/// The label of one of clang's counts. It is 0 for dead code.
static inline uint64_t ep_label_of(const struct ep_labels *labels,
                                   struct ep_count count) {
  return ep_value_of(&labels->evaluation, count);
}

/// These search the stretches from `low` to `high`, both included. They return
/// EP_NONE if none has the label, or if it is 0.
uint32_t ep_first_with_label(const struct ep_labels *labels, uint64_t label,
                             uint32_t low, uint32_t high);
uint32_t ep_last_with_label(const struct ep_labels *labels, uint64_t label,
                            uint32_t low, uint32_t high);

void ep_free_labels(struct ep_labels *labels);

#endif
