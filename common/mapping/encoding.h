// What the decoder and the encoder agree on. Every number is an unsigned
// LEB128.
//
//   mapping     = files, expressions, the regions of each file in turn
//   files       = N, N indexes
//   expressions = N, N times (count, count)
//   regions     = N, N times (header, extras, place)
//   count       = index << 2 | kind
//   header      = the count of code or of a gap; or else, looking like a zero,
//                 file << 3 | 4 for an expansion, or kind << 3
//   extras      = a branch's two counts, then what MC/DC adds
//   place       = lines since the last start, column, further lines, end column

#ifndef EVERPROF_MAPPING_ENCODING_H
#define EVERPROF_MAPPING_ENCODING_H

#include "mapping.h"

enum {
  EP_COUNT_KIND_BITS = 2,
  EP_EXPANSION_FLAG = 1 << EP_COUNT_KIND_BITS,
  EP_HEADER_BITS = EP_COUNT_KIND_BITS + 1,
};

/// In the end column of a gap.
#define EP_GAP_FLAG (UINT32_C(1) << 31)

static inline unsigned ep_mcdc_fields(enum ep_region_kind kind) {
  return kind == EP_MCDC_BRANCH ? 3 : kind == EP_MCDC_DECISION ? 2 : 0;
}

void ep_write_count(ep_bytes *out, struct ep_count count);

/// After a fault, every read gives 0, so that callers need not check each.
struct ep_reader {
  const uint8_t *at, *end;
  const char *fault;
  uint32_t expressions; ///< How many the mapping has.
};

/// Notes a fault, and returns 0.
uint32_t ep_refuse(struct ep_reader *self, const char *fault);
uint32_t ep_read_field(struct ep_reader *self);
struct ep_count ep_read_count(struct ep_reader *self);

#endif
