// A folder may hold both profiles and a report that was saved from them. So
// that they do not count twice, a saved report lists its *origins*: the
// profiles and tests that it was made from, if they lie in or below its own
// folder.

#ifndef EVERPROF_SAVED_ORIGINS_H
#define EVERPROF_SAVED_ORIGINS_H

#include "profile/finding.h"
#include "support/index_table.h"

struct origin {
  const char *path; ///< From the saved report's folder.
  uint32_t checksum;
};

typedef EP_LIST(struct origin) origins;

origins find_origins(const char *saved, const struct recorded *recorded);

/// Give it only `recorded`.
struct origin_index {
  const struct recorded *recorded;
  GHashTable *checksums; ///< By real path; -1 until one is needed.
};

enum overlap { NO_OVERLAP, SOME_OVERLAP, MADE_FROM_THEM };

/// How a saved report stands to what is recorded. A damaged one has no overlap.
enum overlap overlap_with(struct origin_index *index, const char *saved);

#endif
