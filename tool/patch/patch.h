// Lays what git says has changed against a finished model.

#ifndef EVERPROF_PATCH_PATCH_H
#define EVERPROF_PATCH_PATCH_H

#include "git.h"
#include "model/model.h"

/// Makes the hunks count lines as clang does, on the side whose text is at
/// `path`. Only for clang does a carriage return by itself end a line.
void count_like_clang(struct change *change, enum side side, const char *path);

/// Sets the patch of the model, and of each of its sources.
void apply_patch(struct model *model, const struct base *base,
                 struct paths *paths);

#endif
