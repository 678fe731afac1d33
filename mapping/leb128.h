// Unsigned LEB128: seven bits to a byte, the lowest first, with the top bit set
// in all bytes but the last.

#ifndef EVERPROF_LEB128_H
#define EVERPROF_LEB128_H

#include "list.h"

typedef EP_LIST(uint8_t) ep_bytes;

static inline void ep_write_leb128(ep_bytes *out, uint64_t number) {
  for (; number > 0x7f; number >>= 7)
    EP_APPEND(*out, (uint8_t)(number | 0x80));
  EP_APPEND(*out, (uint8_t)number);
}

/// Reads a number at `*at`, and moves past it. Returns UINT64_MAX if the number
/// reaches beyond `end`, or takes more than five bytes.
static inline uint64_t ep_read_leb128(const uint8_t **at, const uint8_t *end) {
  uint64_t number = 0;
  for (unsigned shift = 0; shift < 32 && *at != end; shift += 7) {
    uint8_t byte = *(*at)++;
    number |= (uint64_t)(byte & 0x7f) << shift;
    if (!(byte & 0x80))
      return number;
  }
  return UINT64_MAX;
}

#endif
