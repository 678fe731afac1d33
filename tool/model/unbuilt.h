// Finds the functions that are in the text of a source but in no module: those
// of a file that is not built, templates that nothing instantiates, and those
// that `#if` has left out. The compiler says nothing of them.

#ifndef EVERPROF_MODEL_UNBUILT_H
#define EVERPROF_MODEL_UNBUILT_H

#include "model.h"

typedef EP_LIST(const struct source_path *) source_paths;

/// Whether a file that no module has is in a language that could be measured.
bool could_be_built(const struct model *model, const char *path);

/// Appends to `found`, file by file. It leaves out what is excluded, and what
/// no build could measure. Returns null, or what is wrong and its remedy.
const char *find_unbuilt(const struct model *model, const struct paths *paths,
                         source_paths files, unbuilt_functions *found);

/// Whether it is a header with no templates, all of whose functions clang maps
/// unless it is precompiled.
bool may_have_lost_functions(const char *path);

#endif
