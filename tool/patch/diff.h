// Reads what git prints as a unified diff with no context.

#ifndef EVERPROF_PATCH_DIFF_H
#define EVERPROF_PATCH_DIFF_H

#include "support/basics.h"

#include <stdint.h>
#include <stdio.h>

enum side { BEFORE, AFTER, SIDES };

/// Lines as git counts them. If there are none, they are after line `first`.
struct stretch {
  uint32_t first, count;
};

struct hunk {
  struct stretch sides[SIDES];
  /// The new lines, without any at either end that are only wrapped anew.
  struct stretch edited;
};

struct change {
  const struct base *base; ///< Of its checkout, which may be a submodule.
  /// From the top of that. One is null if the file is new, or has been deleted.
  const char *names[SIDES];
  EP_LIST(struct hunk) hunks;
  bool is_unread; ///< It is no source, and so has no hunks.
};

typedef EP_LIST(struct change) changes;

void parse_diff(FILE *diff, const struct base *base, changes *all);

#endif
