// The label that makes a raw profile a lane. It opens the padding before the
// counters, which LLVM's reader skips. docs/format.md defines it.

#ifndef EVERPROF_LABEL_H
#define EVERPROF_LABEL_H

#include "../base/base.h"

#define EP_LABEL_MAGIC UINT64_C(0x666f727072657665) // "everprof"

enum { EP_LABEL_VERSION = 1 };

enum ep_label_role { EP_LANE = 1, EP_PLACEHOLDER = 2 };

/// The module's path follows, without a terminator.
struct ep_label {
  uint64_t magic;
  uint32_t version;
  uint32_t role;
  uint64_t length;   ///< From the header to the end of the lane or placeholder.
  uint64_t identity; ///< Equal for modules whose lanes are interchangeable.
  // Each writer renews the rest.
  uint64_t writer; ///< See ep_os_process_token.
  uint64_t path_size;
};

static inline struct ep_label ep_label_new(enum ep_label_role role,
                                           uint64_t length) {
  return (struct ep_label){.magic = EP_LABEL_MAGIC,
                           .version = EP_LABEL_VERSION,
                           .role = role,
                           .length = length};
}

#endif
