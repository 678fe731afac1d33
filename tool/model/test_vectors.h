// Which way through a decision's conditions each bit of an MC/DC bitmap stands
// for.
//
// From LLVM 19, every edge has an offset, and a way's number is the sum of its
// edges' offsets. The ways into a condition are numbered from 0, edge after
// edge. The edges that end the decision are then laid side by side, those with
// the most ways first. In LLVM 18, the number has a bit for each true
// condition.

#ifndef EVERPROF_MODEL_TEST_VECTORS_H
#define EVERPROF_MODEL_TEST_VECTORS_H

#include "instantiation.h"

/// The conditions of one decision, each known by its ID. The first is 0.
struct diagram {
  size_t count;
  uint32_t *order; ///< The IDs, in the order of evaluation.
  struct node {
    /// Both have the edge for false first. EP_NONE ends the decision.
    uint32_t next[2];
    uint64_t offsets[2];
    uint64_t ways; ///< That lead here.
  } *nodes;
  uint64_t ways; ///< Through the whole.
};

/// Fails unless every condition is there, and all lead from the first to an
/// end. Free the diagram in either case.
bool make_diagram(struct diagram *diagram,
                  const struct ep_region *const *conditions, size_t count);

/// Appends those that have run to the decision. `index` is the decision
/// region's place in the bitmap. Fails if the bitmap is too short for it.
bool read_test_vectors(const struct diagram *diagram, uint32_t index,
                       struct function_evidence evidence,
                       struct decision *decision);

void free_diagram(struct diagram *diagram);

#endif
