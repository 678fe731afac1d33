#include "format.h"

static size_t header_size(uint32_t raw) {
  size_t size = 0;
#define FIELD(name, since) size += raw >= (since) ? 8 : 0;
  EP_HEADER_FIELDS(FIELD)
#undef FIELD
  return size;
}

size_t ep_header_encode(const struct ep_header *header, void *to) {
  size_t size = 0;
#define FIELD(name, since)                                                     \
  if (ep_raw_version(header->version) >= (since)) {                            \
    ep_store64((uint8_t *)to + size, header->name);                            \
    size += 8;                                                                 \
  }
  EP_HEADER_FIELDS(FIELD)
#undef FIELD
  return size;
}

bool ep_header_decode(struct ep_header *header, const void *from, size_t size) {
  const uint8_t *next = from;
  if (size < 16 || ep_load64(next) != EP_RAW_MAGIC)
    return false;
  uint32_t raw = ep_raw_version(ep_load64(next + 8));
  if (raw < EP_OLDEST_RAW || raw > EP_NEWEST_RAW || size < header_size(raw))
    return false;

  *header = (struct ep_header){0};
#define FIELD(name, since)                                                     \
  if (raw >= (since)) {                                                        \
    header->name = ep_load64(next);                                            \
    next += 8;                                                                 \
  }
  EP_HEADER_FIELDS(FIELD)
#undef FIELD
  // With every size below 2^48, no sum in ep_layout_of can overflow.
  uint64_t sizes = header->build_ids_size | header->num_records |
                   header->padding_before_counters | header->num_counters |
                   header->padding_after_counters | header->bitmap_size |
                   header->padding_after_bitmap | header->num_uniform_counters |
                   header->padding_after_uniform_counters | header->names_size |
                   header->num_vtables | header->vtable_names_size;
  return sizes < UINT64_C(1) << 48;
}

struct ep_layout ep_layout_of(const struct ep_header *header) {
  struct ep_layout at;
  uint32_t raw = ep_raw_version(header->version);
  at.build_ids = header_size(raw);
  at.records = at.build_ids + header->build_ids_size;
  at.padding = at.records + header->num_records * ep_record_format(raw).size;
  at.counters = at.padding + header->padding_before_counters;
  at.bitmap = at.counters +
              header->num_counters * ep_counter_size(header->version) +
              header->padding_after_counters;
  at.names = at.bitmap + header->bitmap_size + header->padding_after_bitmap +
             header->num_uniform_counters * 8 +
             header->padding_after_uniform_counters;
  at.vtables = at.names + ep_align(header->names_size, 8);
  at.vtable_names =
      at.vtables + header->num_vtables * sizeof(struct ep_vtable_record);
  at.values = at.vtable_names + ep_align(header->vtable_names_size, 8);
  return at;
}
