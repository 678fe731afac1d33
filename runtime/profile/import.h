// Reads the counts of a raw profile that the program hands over.

#ifndef EVERPROF_IMPORT_H
#define EVERPROF_IMPORT_H

#include "../format/parse.h"
#include "image.h"

/// How many sets of counts `profile` has, if it is of this module.
static inline size_t ep_lanes_to_import(const struct ep_image *image,
                                        const struct ep_profile *profile) {
  return profile->label.role == EP_BUNDLE && image->num_records
             ? ep_max(profile->header.num_records / image->num_records, 1)
             : 1;
}

/// Whether that lane of `profile`, whose header is at `bytes`, is of this
/// module. If so, and `counts` is not null, copies its counts there.
EP_PRIVATE bool ep_import(const struct ep_image *image,
                          const struct ep_profile *profile, size_t lane,
                          const uint8_t *bytes, uint8_t *counts);

#endif
