// Arithmetic on counts. Taking a baseline, resetting, changing files and
// merging are all one operation: finding what one copy has gained over another.

#ifndef EVERPROF_COUNTS_H
#define EVERPROF_COUNTS_H

#include "image.h"

/// Blank counts in private memory, or null if there is none to be had.
EP_PRIVATE uint8_t *ep_counts_new(const struct ep_image *image);
/// Makes zeroed memory into blank counts.
EP_PRIVATE void ep_counts_clear(const struct ep_image *image, uint8_t *zeros);
EP_PRIVATE void ep_counts_free(const struct ep_image *image, uint8_t *counts);

/// Whether a module's hits and bitmap have counted nothing.
EP_PRIVATE bool ep_counts_are_blank(const struct ep_image *image,
                                    const uint8_t *counts);

/// Each byte of a part that has counted nothing.
static inline uint8_t ep_blank_byte(const struct ep_image *image,
                                    enum ep_part part) {
  return part == EP_COUNTERS && image->version & EP_KIND_BYTE_COVERAGE ? 0xff
                                                                       : 0;
}

enum ep_transfer_mode {
  EP_COPY,   ///< The gain stays where it is.
  EP_COMMIT, ///< It becomes part of the baseline.
  /// It is taken out of `from`. But hits that have a baseline are in a lane,
  /// and may be other processes' too; for those, this is EP_COMMIT.
  EP_MOVE,
  EP_WITHDRAW, ///< Even those are taken out. Only for hits.
};

/// The gain of `from` over `baseline` is added to `to`. A null baseline has no
/// counts, and a null `to` discards. Other threads may go on counting in `from`
/// and `to`. A page with no gain is not written.
struct ep_transfer {
  enum ep_transfer_mode mode;
  uint8_t *to, *from, *baseline;
};

/// For all parts of a module's counts.
EP_PRIVATE void ep_transfer(const struct ep_image *image,
                            struct ep_transfer transfer);

/// For `size` bytes of one part; of the values, only for all of them.
EP_PRIVATE void ep_transfer_part(const struct ep_image *image,
                                 enum ep_part part, struct ep_transfer transfer,
                                 size_t size);

#endif
