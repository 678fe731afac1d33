// Finds the profiles in a sequence of raw profiles, ours or stock's. Every
// size is checked: the bytes may be anything.

#ifndef EVERPROF_PARSE_H
#define EVERPROF_PARSE_H

#include "../base/error.h"
#include "format.h"
#include "label.h"

/// Bytes to parse: memory, or anything else that can be read at an offset.
struct ep_source {
  ep_error (*read)(struct ep_source *source, uint64_t offset, void *to,
                   size_t size);
  const void *context;
  uint64_t size;
};

EP_PRIVATE struct ep_source ep_memory_source(const void *bytes, uint64_t size);

struct ep_profile {
  uint64_t offset, length;
  struct ep_header header;
  struct ep_layout layout;
  struct ep_label label; ///< All zeros if it has none of a known version.
};

/// Sets the label and the length, if there is a label. The rest must be set.
EP_PRIVATE ep_error ep_read_label(struct ep_source *source,
                                  struct ep_profile *profile);

/// Where a profile's label is, counted from its header.
static inline uint64_t ep_label_offset(const struct ep_profile *profile) {
  return profile->label.role == EP_BUNDLE
             ? profile->layout.counters - sizeof(struct ep_bundle_label)
             : profile->layout.padding;
}

/// Parses the first profile at or after `offset`, past any zeros between
/// profiles. Returns EP_MISSING at the end, EP_FOREIGN for a raw version that
/// this code does not know, and EP_DAMAGED for what is not a whole profile.
EP_PRIVATE ep_error ep_parse_next(struct ep_source *source, uint64_t offset,
                                  struct ep_profile *profile);

#endif
