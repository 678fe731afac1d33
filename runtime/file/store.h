// From a path to a claimed lane: creates, joins or replaces the file there, or
// turns to a file beside it if that one cannot be shared.

#ifndef EVERPROF_STORE_H
#define EVERPROF_STORE_H

#include "choice.h"
#include "publish.h"

/// The longest that a process waits for a locked file that does not grow.
enum { EP_LOCK_WAIT_MILLISECONDS = 3000 };

/// What the modules of a process remember about files, and their work space.
struct ep_store {
  struct ep_publisher publisher;
  struct ep_index index;
  struct ep_file_id stuck; ///< Has been waited for in vain, and is not again.
  struct ep_file held;     ///< What a claim is working on, if `holds_file`.
  bool holds_file;
  char path[EP_PATH_MAX];  ///< Of the file that the last claim used or tried.
  char aside[EP_PATH_MAX]; ///< Where it put a damaged file; else empty.
  uint8_t buffer[1 << 16];
};

enum ep_claim_policy {
  EP_JOIN,    ///< Add to what the file holds.
  EP_REPLACE, ///< A new run: start afresh, unless the file is in use.
  EP_ONLY,    ///< Add to this very file, and touch no other name.
};

struct ep_claim_terms {
  enum ep_claim_policy policy;
  bool is_hasty;        ///< EP_BUSY at once if the file is locked.
  bool is_shared;       ///< See struct ep_lane.
  ep_holds_lane *holds; ///< It may be null.
};

struct ep_claim {
  struct ep_lane lane;
  /// Why the lane is in a file beside the one asked for.
  ep_error sibling_reason;
};

/// On success the caller closes `claim->lane.file`.
EP_PRIVATE ep_error ep_store_claim(struct ep_store *store,
                                   const struct ep_image *image,
                                   const char *path,
                                   struct ep_claim_terms terms,
                                   struct ep_claim *claim);

/// Clears up after a thread that was ended in the middle of a claim.
EP_PRIVATE void ep_store_recover(struct ep_store *store);
/// The same in the child of a fork, where that thread's file is left alone: the
/// parent is still using it.
EP_PRIVATE void ep_store_forget(struct ep_store *store);

static inline struct ep_span ep_store_buffer(struct ep_store *store) {
  return (struct ep_span){store->buffer, sizeof store->buffer};
}

#endif
