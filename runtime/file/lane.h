// Claims a lane in one open file: a free one of the module's identity, or else
// a new one. The file is readable at every instant.

#ifndef EVERPROF_LANE_H
#define EVERPROF_LANE_H

#include "../profile/image.h"
#include "index.h"

/// A locked lane. Closing the file releases it, unless it has been mapped.
struct ep_lane {
  struct ep_file file;
  uint64_t counts_offset;
  bool fresh;        ///< Just appended, so it has no counts.
  bool is_first;     ///< The file had no other lane of the module.
  bool was_repaired; ///< Its function records were damaged.
};

/// The file must be locked and indexed. Returns EP_BUSY if no lane is free. It
/// repairs the lane's records if need be.
EP_PRIVATE ep_error ep_lane_reuse(struct ep_lane *lane,
                                  const struct ep_image *image,
                                  struct ep_index *index,
                                  struct ep_span buffer);

/// Appends after `end`, past which the file must hold only zeros, or only a
/// placeholder if `end` is 0. Unless `visible`, no one can be reading the file
/// yet.
EP_PRIVATE ep_error ep_lane_append(struct ep_lane *lane,
                                   const struct ep_image *image, uint64_t end,
                                   bool visible, struct ep_span buffer);

/// Adds `counts` by reading and writing, for want of a mapping. Those that may
/// have arrived are added to `written` too, even on failure.
EP_PRIVATE ep_error ep_lane_add(const struct ep_lane *lane,
                                const struct ep_image *image, uint8_t *counts,
                                uint8_t *written);

#endif
