// Unites the instantiations that have their own text in one source: into
// functions, and into that source's branches, decisions and total of regions.
//
// Two branches are the same if they have the same place, and are reached
// through the same macros at the same places. Likewise regions and decisions.

#ifndef EVERPROF_MODEL_FUNCTIONS_H
#define EVERPROF_MODEL_FUNCTIONS_H

#include "model.h"

/// Fills `functions`, `branches`, `decisions`, and the totals but for lines. It
/// removes from `list` the unused ones for which a real one is there.
void unite_functions(instantiations *list, struct source *source);

void free_function(struct function *function);

#endif
