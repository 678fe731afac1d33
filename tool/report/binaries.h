// Finds the very binary that each module's profiles came from: by its build ID
// or, failing that, by its function records. What --object offers besides has
// never run.

#ifndef EVERPROF_REPORT_BINARIES_H
#define EVERPROF_REPORT_BINARIES_H

#include "recordings.h"

struct located_binary {
  const char *path; ///< Null if it has not been found.
  bool is_outdated; ///< Another build for coverage is in its place.
};

struct binaries {
  struct located_binary *of_modules;
  strings unrun;    ///< The binaries from --object that no profile is of.
  strings archives; ///< In its folders. They add only what nothing has linked.
};

struct binaries locate_binaries(const struct request *request,
                                const struct recordings *recordings);

#endif
