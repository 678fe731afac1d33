// Reads the counts of a raw profile that the program hands over.

#ifndef EVERPROF_IMPORT_H
#define EVERPROF_IMPORT_H

#include "../format/parse.h"
#include "image.h"

/// Whether `profile`, whose header is at `bytes`, is of this module. If so, and
/// `counts` is not null, copies its counts there.
EP_PRIVATE bool ep_import(const struct ep_image *image,
                          const struct ep_profile *profile,
                          const uint8_t *bytes, uint8_t *counts);

#endif
