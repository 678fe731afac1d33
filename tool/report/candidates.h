// The binaries that --object and --search-path offer, found by name or by
// identity. Each is read at most once, and only if it has to be.

#ifndef EVERPROF_CANDIDATES_H
#define EVERPROF_CANDIDATES_H

#include "binary/instrumentation.h"
#include "profile/modules.h"
#include "request.h"
#include "support/index_table.h"

struct candidate {
  const char *path;
  enum { FOR_SEARCH, IN_OBJECT_FOLDER, NAMED_OBJECT } origin;
  bool is_read;
  // These are set by read_candidate.
  const char *fault;            ///< Null, or why it cannot be read.
  struct instrumentation facts; ///< Zeros if it cannot.
  uint64_t units_hash; ///< Of its sources' names, if it has no build ID.
};

typedef EP_LIST(struct candidate *) candidate_list;

struct candidates {
  EP_LIST(struct candidate) all;
  strings archives; ///< Those in the folders of --object.
  // Lists of those that have a name, a build ID and so on.
  struct table table;
  EP_LIST(candidate_list) lists;
  bool has_identities;
};

struct candidates list_candidates(const struct request *request,
                                  bool has_profiles);

void read_candidate(struct candidate *candidate);

/// Those with the same base name, in any case.
candidate_list candidates_named(const struct candidates *candidates,
                                const char *path);

/// Those that may be the module's binary, whatever their names. The caller
/// frees the list. The first call reads all candidates.
candidate_list candidates_like(struct candidates *candidates,
                               const struct module *module);

#endif
