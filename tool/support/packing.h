// Numbers and bytes in a compact form, for what this command itself stores.
//
// A number is an unsigned LEB128 of up to 64 bits. A run of bytes is its size,
// as a number, and then those bytes.

#ifndef EVERPROF_SUPPORT_PACKING_H
#define EVERPROF_SUPPORT_PACKING_H

#include "bytes.h"

#include <glib.h>

void pack_number(GString *to, uint64_t number);
void pack_bytes(GString *to, const void *bytes, size_t size);

/// After a fault, every number is 0 and every run is empty. So a reader need
/// only check at its end.
struct unpacking {
  struct bytes rest;
  bool has_failed;
};

uint64_t unpack_long_number(struct unpacking *from);

static inline uint64_t unpack_number(struct unpacking *from) {
  if (!from->rest.size || *from->rest.start >= 0x80)
    return unpack_long_number(from);
  --from->rest.size;
  return *from->rest.start++;
}

/// It is a fault if the number is above `most`.
uint32_t unpack_at_most(struct unpacking *from, uint64_t most);
/// How many items follow, of which each has at least a byte.
uint32_t unpack_count(struct unpacking *from);
struct bytes unpack_bytes(struct unpacking *from);
void skip_numbers(struct unpacking *from, uint32_t count);

#endif
