// Finds the whole profiles in a file, even while it is being written.

#ifndef EVERPROF_PROFILE_WHOLE_PROFILES_H
#define EVERPROF_PROFILE_WHOLE_PROFILES_H

#include "chunks.h"

struct whole_profiles {
  EP_LIST(struct chunk) whole;
  const char *fault; ///< The first.
  /// It is not damaged, mixed or being written to, so LLVM can read it as it
  /// is.
  bool is_plain;
  bool is_live;
};

/// Opens and divides a file. Returns null, or why it cannot be opened.
/// Otherwise the caller closes the reader, and frees the list.
const char *read_profiles(const char *path, struct reader *reader,
                          struct whole_profiles *reading);

typedef void profile_visitor(void *context, struct reader *reader,
                             const struct ep_profile *profile,
                             const char *path);

/// Visits each whole profile, and names what it leaves out. The result has no
/// list.
struct whole_profiles visit_profiles(const char *path, profile_visitor *visit,
                                     void *context);

#endif
