// Asks git what has changed in a checkout. It never writes to the repository.

#ifndef EVERPROF_PATCH_GIT_H
#define EVERPROF_PATCH_GIT_H

#include "support/basics.h"

#include <stdint.h>

/// The commit that a patch starts from.
struct base {
  const char *ref; ///< As the user gave it.
  const char *top; ///< Of the checkout.
  const char *commit;
};

/// The merge base of `ref` and HEAD, in the checkout that `folder` is in; or
/// else fails.
struct base find_base(const char *folder, const char *ref);

enum side { BEFORE, AFTER, SIDES };

/// Lines as git counts them. If there are none, they are after line `first`.
struct stretch {
  uint32_t first, count;
};

struct hunk {
  struct stretch sides[SIDES];
};

struct change {
  /// From the top. One is null if the file is new, or has been deleted.
  const char *names[SIDES];
  EP_LIST(struct hunk) hunks;
};

typedef EP_LIST(struct change) changes;

/// The files that git neither tracks nor ignores, from the top.
strings list_untracked(const struct base *base);

/// How the files on disk differ from the base. `untracked` are taken as if they
/// had been added, so one of them can be a tracked file under a new name.
changes read_changes(const struct base *base, strings untracked);

/// Copies a file as it was in the base, and returns the copy's path.
const char *copy_from_base(const struct base *base, const char *name);

#endif
