// The members of a static library, in the GNU, BSD, Microsoft or thin format.

#ifndef EVERPROF_ARCHIVE_H
#define EVERPROF_ARCHIVE_H

#include "object.h"

struct archive {
  struct bytes file;
  const char *fault; ///< Why there were no more members, unless all is well.
  uint64_t next;
  struct bytes long_names;
};

struct member {
  char name[4096];
  /// In a thin archive this is null, and the name is a path from its folder.
  struct bytes contents;
};

bool next_member(struct archive *archive, struct member *member);

/// Where a member of the thin archive at `path` is.
const char *thin_member_path(const char *path, const struct member *member);

#endif
