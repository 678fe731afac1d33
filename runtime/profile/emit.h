// Writes a module's profile in LLVM's raw format.

#ifndef EVERPROF_EMIT_H
#define EVERPROF_EMIT_H

#include "../format/label.h"
#include "image.h"
#include "sink.h"

/// A lane with no counts, without the zeros at its end.
EP_PRIVATE void ep_emit_lane(struct ep_sink *sink, const struct ep_image *image,
                             const struct ep_label *label);

/// A bundle of one such lane. What writers renew in its label is left blank.
EP_PRIVATE void ep_emit_bundle(struct ep_sink *sink,
                               const struct ep_image *image, size_t capacity);

/// The records of a bundle's lane with that number. Those of lane 0 serve any
/// other profile too.
EP_PRIVATE void ep_emit_records(struct ep_sink *sink,
                                const struct ep_image *image, size_t lane);

/// Makes `records` what that lane holds for `count` functions from `first` on.
/// Returns whether they were anything else.
EP_PRIVATE bool ep_correct_records(uint8_t *records, size_t first, size_t count,
                                   const struct ep_image *image, size_t lane);

/// A profile with the counts of `counts`, and no label or needless padding.
EP_PRIVATE void ep_emit_plain(struct ep_sink *sink,
                              const struct ep_image *image,
                              const uint8_t *counts);
EP_PRIVATE uint64_t ep_plain_size(const struct ep_image *image);

#endif
