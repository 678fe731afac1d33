// The thresholds that a finished model must reach.

#ifndef EVERPROF_MODEL_GATES_H
#define EVERPROF_MODEL_GATES_H

#include "model.h"

enum gate {
  LINES_GATE,
  FUNCTIONS_GATE,
  BRANCHES_GATE,
  CONDITIONS_GATE,
  PATCH_GATE,
  FILE_GATE, ///< The lines of each source.
  GATES
};

#define NO_THRESHOLD (-1)

struct thresholds {
  double least[GATES]; ///< In percent.
};

bool has_threshold(const struct thresholds *thresholds);

struct shortfall {
  enum gate gate;
  const struct source *source; ///< Null for a total.
  struct ratio ratio;          ///< Zeros if no MC/DC has been measured.
  double least;
  uint64_t missing; ///< How many more would have to be covered.
};

typedef EP_LIST(struct shortfall) shortfalls;

/// With nothing to cover, a gate passes; but that of MC/DC does not, since the
/// likely cause is a missing flag.
shortfalls check_gates(const struct model *model,
                       const struct thresholds *thresholds);

#endif
