// The thresholds that a finished model must reach.

#ifndef EVERPROF_MODEL_GATES_H
#define EVERPROF_MODEL_GATES_H

#include "model.h"

/// The first are those of the measures, in the same order.
enum gate {
  LINES_GATE,
  FUNCTIONS_GATE,
  BRANCHES_GATE,
  CONDITIONS_GATE,
  PATCH_GATE,
  PATCH_BRANCHES_GATE,
  FILE_GATE, ///< The lines of each source.
  DROP_GATE, ///< Each total, against the baseline's.
  GATES
};

struct threshold {
  enum gate gate;
  double limit; ///< The least percentage; for DROP_GATE, the most points.
  /// Null for the whole report. Otherwise a file or a folder, named as sources
  /// are.
  const char *place;
  bool is_from_config;
};

typedef EP_LIST(struct threshold) thresholds;

static inline bool needs_patch(enum gate gate) {
  return gate == PATCH_GATE || gate == PATCH_BRANCHES_GATE;
}

struct shortfall {
  struct threshold threshold;
  enum { TOO_LOW, NOTHING_MEASURED, NO_SOURCE_THERE } kind;
  const char *name; ///< Of the source or the place, or null.
  struct ratio ratio;
  uint64_t missing;     ///< How many more would have to be covered.
  enum measure measure; ///< That has dropped.
};

typedef EP_LIST(struct shortfall) shortfalls;

/// With nothing to cover, a gate passes, and unless it is for the patch goes to
/// `idle`. But that of MC/DC fails, since the likely cause is a missing flag;
/// and so does one for a place that has no source.
shortfalls check_gates(const struct model *model, thresholds all,
                       thresholds *idle);

/// How many points a total has gained on the baseline's; 0 if either is of
/// nothing.
double points_gained(const struct model *model, enum measure measure);

#endif
