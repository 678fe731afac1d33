// LLVM's raw profile format, versions 8 to 11, for 64-bit targets.
//
// A profile is: header, build IDs, function records, padding, counters,
// padding, MC/DC bitmap, padding, names, vtable records, vtable names, and one
// value block for each record that has value sites.

#ifndef EVERPROF_FORMAT_H
#define EVERPROF_FORMAT_H

#include "../abi.h"
#include "../base/base.h"

#define EP_RAW_MAGIC UINT64_C(0xff6c70726f667281)

enum { EP_OLDEST_RAW = 8, EP_NEWEST_RAW = 11 };

static inline uint32_t ep_raw_version(uint64_t version) {
  return (uint32_t)version;
}

static inline size_t ep_counter_size(uint64_t version) {
  return version & EP_KIND_BYTE_COVERAGE ? 1 : 8;
}

/// The header's fields in order, each with the first version that has it.
#define EP_HEADER_FIELDS(FIELD)                                                \
  FIELD(magic, 8)                                                              \
  FIELD(version, 8)                                                            \
  FIELD(build_ids_size, 8)                                                     \
  FIELD(num_records, 8)                                                        \
  FIELD(padding_before_counters, 8)                                            \
  FIELD(num_counters, 8)                                                       \
  FIELD(padding_after_counters, 8)                                             \
  FIELD(bitmap_size, 9)                                                        \
  FIELD(padding_after_bitmap, 9)                                               \
  FIELD(num_uniform_counters, 11)                                              \
  FIELD(padding_after_uniform_counters, 11)                                    \
  FIELD(uniform_counters_delta, 11)                                            \
  FIELD(names_size, 8)                                                         \
  FIELD(counters_delta, 8)                                                     \
  FIELD(bitmap_delta, 9)                                                       \
  FIELD(names_delta, 8)                                                        \
  FIELD(num_vtables, 10)                                                       \
  FIELD(vtable_names_size, 10)                                                 \
  FIELD(last_value_kind, 8)

/// A header of any version; the fields that its version lacks are zero.
struct ep_header {
#define FIELD(name, since) uint64_t name;
  EP_HEADER_FIELDS(FIELD)
#undef FIELD
};

/// Returns the number of bytes written, at most sizeof(struct ep_header).
EP_PRIVATE size_t ep_header_encode(const struct ep_header *header, void *to);

/// Fails unless `from` starts with a whole header of a known version, with
/// sizes that a file could have.
EP_PRIVATE bool ep_header_decode(struct ep_header *header, const void *from,
                                 size_t size);

/// Where each section starts, counted from the header.
struct ep_layout {
  uint64_t build_ids, records, padding, counters, bitmap, names, vtables,
      vtable_names, values;
};

EP_PRIVATE struct ep_layout ep_layout_of(const struct ep_header *header);

enum ep_value_kind { EP_CALL_TARGET, EP_MEMOP_SIZE, EP_VTABLE, EP_VALUE_KINDS };

/// The offsets of a function record's fields; 0 for one that a version lacks.
struct ep_record_format {
  uint8_t size, bitmap, function, values, num_counters, num_sites, bitmap_size;
  uint8_t value_kinds;
};

enum { EP_RECORD_NAME = 0, EP_RECORD_HASH = 8, EP_RECORD_COUNTERS = 16 };
enum { EP_RECORD_MAX = 72 };

/// `raw` must be a known version.
static inline struct ep_record_format ep_record_format(uint32_t raw) {
  static const struct ep_record_format formats[] = {
      {48, 0, 24, 32, 40, 44, 0, 2},
      {64, 24, 32, 40, 48, 52, 56, 2},
      {64, 24, 32, 40, 48, 52, 60, 3},
      {72, 32, 40, 48, 56, 60, 68, 3},
  };
  return formats[raw - EP_OLDEST_RAW];
}

static inline uint32_t ep_record_sites(struct ep_record_format format,
                                       const uint8_t *record, unsigned kind) {
  uint16_t sites = 0;
  if (kind < format.value_kinds)
    memcpy(&sites, record + format.num_sites + kind * sizeof sites,
           sizeof sites);
  return sites;
}

static inline bool ep_record_has_sites(struct ep_record_format format,
                                       const uint8_t *record) {
  return ep_record_sites(format, record, EP_CALL_TARGET) ||
         ep_record_sites(format, record, EP_MEMOP_SIZE) ||
         ep_record_sites(format, record, EP_VTABLE);
}

/// A function's place in the counter or bitmap section, in bytes.
struct ep_range {
  uint64_t offset, size;
};

static inline bool ep_lies_within(struct ep_range range,
                                  uint64_t section_size) {
  return range.offset <= section_size &&
         range.size <= section_size - range.offset;
}

// A record points to its counters relative to itself, and the header gives the
// distance from the first record to the section. Likewise for the bitmap. These
// give the ranges of the `index`th record, and fail if one leaves its section.

static inline bool ep_record_counters(struct ep_record_format format,
                                      const struct ep_header *header,
                                      const uint8_t *record, uint64_t index,
                                      struct ep_range *range) {
  size_t unit = ep_counter_size(header->version);
  range->offset = ep_load64(record + EP_RECORD_COUNTERS) -
                  (header->counters_delta - index * format.size);
  range->size = ep_load32(record + format.num_counters) * unit;
  return !(range->offset & (unit - 1)) &&
         ep_lies_within(*range, header->num_counters * unit);
}

static inline bool ep_record_bitmap(struct ep_record_format format,
                                    const struct ep_header *header,
                                    const uint8_t *record, uint64_t index,
                                    struct ep_range *range) {
  *range = (struct ep_range){0};
  if (!format.bitmap || !ep_load32(record + format.bitmap_size))
    return true;
  range->offset = ep_load64(record + format.bitmap) -
                  (header->bitmap_delta - index * format.size);
  range->size = ep_load32(record + format.bitmap_size);
  return ep_lies_within(*range, header->bitmap_size);
}

struct ep_vtable_record {
  uint64_t name, address;
  uint32_t size;
};

#endif
