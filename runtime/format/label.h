// The label that makes a raw profile a lane, or a bundle of lanes. It lies in
// the padding before the counters, which LLVM's reader skips. docs/format.md
// defines it.

#ifndef EVERPROF_LABEL_H
#define EVERPROF_LABEL_H

#include "../base/base.h"

#define EP_LABEL_MAGIC UINT64_C(0x666f727072657665) // "everprof"

enum ep_label_role { EP_LANE = 1, EP_PLACEHOLDER = 2, EP_BUNDLE = 3 };

/// The version that has brought in the role.
static inline uint32_t ep_label_version(uint32_t role) {
  return role == EP_BUNDLE ? 2 : 1;
}

/// It opens the padding. The module's path follows, without a terminator.
struct ep_label {
  uint64_t magic;
  uint32_t version;
  uint32_t role;
  uint64_t length;   ///< From the header to the end of the profile.
  uint64_t identity; ///< Equal for modules whose lanes are interchangeable.
  // Each writer renews the rest.
  uint64_t writer; ///< See ep_os_process_token.
  uint64_t path_size;
};

static inline struct ep_label ep_label_new(enum ep_label_role role,
                                           uint64_t length) {
  return (struct ep_label){.magic = EP_LABEL_MAGIC,
                           .version = ep_label_version(role),
                           .role = role,
                           .length = length};
}

/// A writer that has run out of lanes for its threads puts its token in the
/// last bytes of the padding, unless the path is there.
typedef uint64_t ep_crowded_mark;

enum { EP_MAX_BUNDLE_LANES = 256 };

/// A bundle's label closes the padding, since each new lane takes the start of
/// that for its records.
struct ep_bundle_label {
  struct ep_label label;
  char path[EP_PATH_MAX];
  uint64_t capacity;     ///< How many lanes there is room for.
  uint64_t records_each; ///< The header says how many there are in all.
  uint64_t writers[EP_MAX_BUNDLE_LANES];
  ep_crowded_mark crowded;
};

#endif
