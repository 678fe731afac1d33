// Unsigned LEB128: seven bits to a byte, the lowest first, with the top bit set
// in all bytes but the last.

#ifndef EVERPROF_COMMON_LEB128_H
#define EVERPROF_COMMON_LEB128_H

#include "list.h"

typedef EP_LIST(uint8_t) ep_bytes;

enum { EP_MAX_LEB128_SIZE = 10 };

/// Returns how many bytes it has written.
static inline size_t ep_encode_leb128(uint64_t number, uint8_t *bytes) {
  size_t size = 0;
  for (; number > 0x7f; number >>= 7)
    bytes[size++] = (uint8_t)(number | 0x80);
  bytes[size] = (uint8_t)number;
  return size + 1;
}

/// Reads a number at `*at`, and moves past it. Fails if it reaches beyond
/// `end`, or has too many bytes.
static inline bool ep_decode_leb128(const uint8_t **at, const uint8_t *end,
                                    uint64_t *number) {
  *number = 0;
  for (unsigned shift = 0; shift < 64 && *at != end; shift += 7) {
    uint8_t byte = *(*at)++;
    *number |= (uint64_t)(byte & 0x7f) << shift;
    if (!(byte & 0x80))
      return true;
  }
  return false;
}

static inline void ep_write_leb128(ep_bytes *out, uint64_t number) {
  out->items = ep_make_room(out->items, out->count + EP_MAX_LEB128_SIZE,
                            &out->capacity, 1);
  out->count += ep_encode_leb128(number, out->items + out->count);
}

/// Like ep_decode_leb128, for a size or an index. A failure gives UINT64_MAX.
static inline uint64_t ep_read_leb128(const uint8_t **at, const uint8_t *end) {
  uint64_t number;
  return ep_decode_leb128(at, end, &number) ? number : UINT64_MAX;
}

#endif
