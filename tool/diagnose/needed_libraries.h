// Finds the libraries that a binary needs, as the loader would.

#ifndef EVERPROF_DIAGNOSE_NEEDED_LIBRARIES_H
#define EVERPROF_DIAGNOSE_NEEDED_LIBRARIES_H

#include "binary/linkage.h"

/// The folders in a list such as an RPATH, for the binary at `path`.
void add_folders(strings *folders, const char *list, const char *path);

/// `inherited` are the RPATH folders of those that load the binary at `path`,
/// and its own; `extra` are the user's. Returns null if it is nowhere.
const char *find_library(const char *name, const char *path,
                         const struct linkage *linkage, strings inherited,
                         strings extra);

#endif
