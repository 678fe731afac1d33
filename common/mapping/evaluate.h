// Works out a mapping's counts from the values of its function's counters.

#ifndef EVERPROF_MAPPING_EVALUATE_H
#define EVERPROF_MAPPING_EVALUATE_H

#include "mapping.h"

struct ep_evaluation {
  const uint64_t *counters; ///< The caller's, which must outlive this.
  size_t counter_count;
  struct ep_operands *operands; ///< For each expression.
};

/// Evaluates each expression once, without recursion. Counters past the last
/// are 0, and sums wrap around. Fails if an expression depends on itself, which
/// none of a decoded mapping does. Free the result in either case.
bool ep_evaluate(const struct ep_mapping *mapping, const uint64_t *counters,
                 size_t counter_count, struct ep_evaluation *evaluation);

uint64_t ep_value_of(const struct ep_evaluation *evaluation,
                     struct ep_count count);

void ep_free_evaluation(struct ep_evaluation *evaluation);

#endif
