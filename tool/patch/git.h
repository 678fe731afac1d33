// Asks git what has changed in a checkout. It never writes to the repository.

#ifndef EVERPROF_PATCH_GIT_H
#define EVERPROF_PATCH_GIT_H

#include "diff.h"

/// The commit that a patch starts from.
struct base {
  const char *ref; ///< As the user gave it.
  const char *top; ///< Of the checkout.
  const char *commit;
};

/// The merge base of `ref` and HEAD, in the checkout that `folder` is in; or
/// else fails.
struct base find_base(const char *folder, const char *ref);

struct change_query {
  /// Only these files are read, so a large one of another kind costs nothing.
  bool (*is_source)(const char *path, const void *context);
  const void *context;
  /// Also changes of white space, and the names of other tracked files.
  bool wants_everything;
};

/// How the files on disk differ from the base, in submodules too. Untracked
/// sources are taken as if they had been added, unless they are in a build
/// folder. So one of them can be a tracked file under a new name.
changes read_changes(const struct base *base, struct change_query query);

/// Absolute, or null.
const char *path_of(const struct change *change, enum side side);

/// Copies the file as it was in the base, and returns the copy's path.
const char *copy_from_base(const struct change *change);

/// Sets the hunks between any two files. Returns false if git has failed.
bool compare_files(const char *old, const char *new, struct change *change);

#endif
