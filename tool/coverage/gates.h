// The thresholds that a finished model must reach.

#ifndef EVERPROF_GATES_H
#define EVERPROF_GATES_H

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
  const struct source *source; ///< Null for a total.
  const char *text;            ///< What fell short, and by how much.
};

typedef LIST(struct shortfall) shortfalls;

/// With nothing to cover, a gate passes; but that of MC/DC does not, since the
/// likely cause is a missing flag.
shortfalls check_gates(const struct model *model,
                       const struct thresholds *thresholds);

#endif
