#ifndef EVERPROF_COMMANDS_NAMED_SOURCE_H
#define EVERPROF_COMMANDS_NAMED_SOURCE_H

#include "model/model.h"

/// The source that the user has named: by its path from here or from the root,
/// or else by the end of its path. Fails unless there is exactly one.
const struct source *find_named(const struct model *model,
                                const struct paths *paths, const char *name);

#endif
