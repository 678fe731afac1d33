// A bundle is one profile with several lanes of a module, and its names only
// once. LLVM sums repeated records, so each lane has a copy of the records that
// points to counters of its own:
//
//   header | records 0 | records 1 | room ... label | counters 0, 1, ... |
//   names
//
// Room that no lane has yet is a hole in the file. One write to the header
// makes a new copy part of the profile.
//
// The file must be locked for all of these.

#ifndef EVERPROF_BUNDLE_H
#define EVERPROF_BUNDLE_H

#include "lane.h"

/// Whether a module's lanes go in bundles, from the second on.
EP_PRIVATE bool ep_suits_bundles(const struct ep_image *image);

struct ep_bundle {
  struct ep_profile profile;
  size_t lanes, capacity;
};

/// Whether the profile is a bundle of the module's. If so, it sets the rest.
EP_PRIVATE bool ep_bundle_fits(struct ep_bundle *bundle,
                               const struct ep_image *image);

/// Of the lane with that number.
EP_PRIVATE struct ep_lane_place ep_bundle_place(const struct ep_bundle *bundle,
                                                const struct ep_image *image,
                                                size_t number);

/// Takes over that lane, which has been locked.
EP_PRIVATE ep_error ep_bundle_reuse(struct ep_lane *lane,
                                    const struct ep_image *image,
                                    const struct ep_bundle *bundle,
                                    size_t number, struct ep_span buffer);

/// Adds a lane to a bundle that has room for one.
EP_PRIVATE ep_error ep_bundle_grow(struct ep_lane *lane,
                                   const struct ep_image *image,
                                   const struct ep_bundle *bundle,
                                   struct ep_span buffer);

/// Appends a bundle with one lane after `end`, in a file that has `earlier`
/// lanes of the module. Returns EP_TOO_BIG, having done nothing, if the file
/// cannot take one.
EP_PRIVATE ep_error ep_bundle_append(struct ep_lane *lane,
                                     const struct ep_image *image, uint64_t end,
                                     size_t earlier, struct ep_span buffer);

#endif
