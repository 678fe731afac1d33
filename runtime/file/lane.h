// One lane of an open file: taking it over, appending it, and reaching its
// counts. The file must be locked for the first two.

#ifndef EVERPROF_LANE_H
#define EVERPROF_LANE_H

#include "../format/parse.h"
#include "../profile/image.h"

/// Where the things are in a file that the writer of a lane may change.
struct ep_lane_place {
  uint64_t lock;    ///< What ep_os_lock_lane takes. No other lane has it.
  uint64_t writer;  ///< The last writer's token.
  uint64_t crowded; ///< The ep_crowded_mark, or 0 if there is no room for one.
  /// The counts are the first piece and then the second, which may be empty.
  struct ep_range pieces[2];
};

/// A locked lane. Closing the file releases it, unless it has been mapped.
struct ep_lane {
  /// Given: other writers may have it too, as they may with hit counters.
  bool is_shared;

  struct ep_file file;
  struct ep_lane_place place;
  bool fresh;        ///< Just appended, so it has no counts.
  bool is_first;     ///< The file had no other lane of the module.
  bool was_in_use;   ///< It is shared, and another writer had it.
  bool was_repaired; ///< Its function records were damaged.
};

/// Locks the lane at `lock` as `is_shared` says, or returns EP_BUSY.
EP_PRIVATE ep_error ep_lane_lock(struct ep_lane *lane, uint64_t lock);

/// Makes the locked lane the caller's. It is the one of that number in `found`,
/// whose shape has been checked, and `place` has been set. It repairs the
/// lane's records, unless `last_writer` shows that there is no need.
EP_PRIVATE ep_error ep_lane_take_over(struct ep_lane *lane,
                                      const struct ep_image *image,
                                      const struct ep_profile *found,
                                      size_t number, uint64_t last_writer,
                                      struct ep_span buffer);

/// Takes over the locked lane that is a profile by itself. Returns EP_BUSY if
/// it does not have the module's shape.
EP_PRIVATE ep_error ep_lane_reuse(struct ep_lane *lane,
                                  const struct ep_image *image,
                                  const struct ep_profile *found,
                                  struct ep_span buffer);

/// Appends a profile that is one lane, after `end`; see append.h.
EP_PRIVATE ep_error ep_lane_append(struct ep_lane *lane,
                                   const struct ep_image *image, uint64_t end,
                                   bool is_visible, struct ep_span buffer);

/// The label that this process gives a profile of the module.
EP_PRIVATE struct ep_label ep_label_for(const struct ep_image *image,
                                        enum ep_label_role role,
                                        uint64_t length);

/// Adds `counts` by reading and writing, for want of a mapping. Those that may
/// have arrived are added to `written` too, even on failure.
EP_PRIVATE ep_error ep_lane_add(const struct ep_lane *lane,
                                const struct ep_image *image, uint8_t *counts,
                                uint8_t *written);

#endif
