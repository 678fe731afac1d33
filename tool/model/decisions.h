// MC/DC. A mapping has a region for each decision, such as `a && (b || c)`, and
// one for each condition, which names the conditions that follow it. A profile
// has a bit for each way through those: a test vector.

#ifndef EVERPROF_MODEL_DECISIONS_H
#define EVERPROF_MODEL_DECISIONS_H

#include "instantiation.h"

/// Fills the decisions of an instantiation that has its regions. Returns null,
/// or what is wrong with the mapping.
const char *find_decisions(struct instantiation *self,
                           const struct ep_mapping *mapping,
                           struct function_evidence evidence);

/// Adds the test vectors of a decision with the same logic. `sum` may also be
/// one that has no conditions yet.
void add_decision(struct decision *sum, const struct decision *more);

/// Sets `is_covered` in each condition, from the test vectors.
void find_covered_conditions(struct decision *decision);

void free_decision(struct decision *decision);

#endif
