// Which test vectors would cover a condition of MC/DC that none has.

#ifndef EVERPROF_MODEL_MISSING_CASES_H
#define EVERPROF_MODEL_MISSING_CASES_H

#include "model.h"

struct missing_cases {
  /// The second is null if a vector that has run makes the pair. Both are if
  /// the decision is from a saved report that lacks its logic.
  char *vectors[2];
  size_t partner; ///< The index of that vector.
};

/// The caller frees the vectors. Whether a program can have them is not known.
struct missing_cases find_missing_cases(const struct decision *decision,
                                        size_t condition);

#endif
