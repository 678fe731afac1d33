// Appends a profile to a file, which stays readable at every instant: the
// profile is written under a placeholder, and its first bytes come last.

#ifndef EVERPROF_APPEND_H
#define EVERPROF_APPEND_H

#include "../profile/sink.h"
#include "placeholder.h"

struct ep_appending {
  struct ep_sink sink; ///< Takes the profile, between the two calls below.
  uint8_t head[EP_PLACEHOLDER_SIZE];

  // Given.
  uint64_t version;
  uint64_t start, length; ///< Both are multiples of the page size.
  bool is_visible;        ///< If not, no one can be reading the file yet.
  bool has_holes; ///< Blocks are not reserved for the zeros in the profile.
};

/// The file must be locked. From `start` on it must hold only zeros, or only a
/// placeholder if that is 0.
EP_PRIVATE ep_error ep_append_begin(struct ep_appending *appending,
                                    struct ep_file *file,
                                    struct ep_span buffer);
EP_PRIVATE ep_error ep_append_finish(struct ep_appending *appending);

#endif
