// Takes out of instantiations what is not the user's to cover, or what the user
// has excluded by more than its lines.

#ifndef EVERPROF_MODEL_PRUNING_H
#define EVERPROF_MODEL_PRUNING_H

#include "model.h"

/// Removes the branches and decisions that are written in macros from outside
/// the wanted sources, such as `assert`. They stay where the text is not there
/// to tell.
void drop_foreign_branches(instantiations list);

/// Excludes the lines of each function that has a marker, or whose name in
/// `names` matches. There are none if there are no patterns.
void exclude_functions(instantiations list, patterns all, strings names);

/// Whether a function of that name, as C++ writes it, is to be excluded.
bool matches_function(patterns all, const char *name);

/// Removes the outcomes that lead to a line with GCOVR_EXCL_BR_SOURCE.
void exclude_ways_in(instantiations list);

#endif
