// Finds all that a report is to be made from.

#ifndef EVERPROF_REPORT_EVIDENCE_H
#define EVERPROF_REPORT_EVIDENCE_H

#include "binaries.h"
#include "shards.h"

struct evidence {
  struct request *request;
  struct recorded recorded;
  struct recordings recordings;
  struct binaries binaries;
  shards shards;
  bool has_open_calls; ///< It is looked into only for HTML.
};

/// Returns null, after a message, if there is nothing to report on.
struct evidence *gather_evidence(struct request *request);

/// Whether any binary is to be read, be it one that has never run.
static inline bool has_binaries(const struct evidence *evidence) {
  return evidence->recordings.modules.list.count ||
         evidence->binaries.unrun.count;
}

/// As opposed to PGO.
static inline bool is_coverage(const struct evidence *evidence) {
  return evidence->recordings.is_coverage || evidence->shards.count;
}

#endif
