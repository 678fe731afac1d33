#include "packing.h"

void pack_number(GString *to, uint64_t number) {
  uint8_t bytes[EP_MAX_LEB128_SIZE];
  g_string_append_len(to, (const char *)bytes,
                      (gssize)ep_encode_leb128(number, bytes));
}

void pack_bytes(GString *to, const void *bytes, size_t size) {
  pack_number(to, size);
  g_string_append_len(to, bytes, (gssize)size);
}

static uint32_t give_up(struct unpacking *from) {
  from->rest.size = 0;
  from->has_failed = true;
  return 0;
}

uint64_t unpack_long_number(struct unpacking *from) {
  const uint8_t *start = from->rest.start;
  uint64_t number;
  size_t room = MIN(from->rest.size, EP_MAX_LEB128_SIZE);
  if (!room || !ep_decode_leb128(&from->rest.start, start + room, &number))
    return give_up(from);
  from->rest.size -= (size_t)(from->rest.start - start);
  return number;
}

uint32_t unpack_at_most(struct unpacking *from, uint64_t most) {
  uint64_t number = unpack_number(from);
  return number <= MIN(most, UINT32_MAX) ? (uint32_t)number : give_up(from);
}

uint32_t unpack_count(struct unpacking *from) {
  uint32_t count = unpack_at_most(from, UINT32_MAX);
  return count <= from->rest.size ? count : give_up(from);
}

struct bytes unpack_bytes(struct unpacking *from) {
  uint64_t size = unpack_number(from);
  return take_bytes(&from->rest,
                    size <= from->rest.size ? size : give_up(from));
}

void skip_numbers(struct unpacking *from, uint32_t count) {
  size_t size = 0;
  for (; count && size < from->rest.size; ++size)
    count -= from->rest.start[size] < 0x80;
  if (count)
    give_up(from);
  else
    take_bytes(&from->rest, size);
}
