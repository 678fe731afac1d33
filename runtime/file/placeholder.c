#include "placeholder.h"

#include "../format/format.h"
#include "../format/label.h"

// A profile with no record would be smaller, but LLVM 15 rejects it.
#define PLACEHOLDER_NAME "everprof.cover"
#define PLACEHOLDER_NAME_MD5 UINT64_C(0xf607267a007d7d1e)

ep_error ep_placeholder_write(const struct ep_file *file, uint64_t offset,
                              uint64_t version, uint64_t length) {
  struct ep_record_format format = ep_record_format(ep_raw_version(version));
  const size_t name_length = sizeof PLACEHOLDER_NAME - 1;
  // The reader takes the first 8 bytes of temporal counters for a time stamp.
  const uint32_t num_counters = 16 / (uint32_t)ep_counter_size(version);
  const struct ep_header header = {
      .magic = EP_RAW_MAGIC,
      .version = version,
      .num_records = 1,
      .padding_before_counters = sizeof(struct ep_label),
      .num_counters = num_counters,
      .names_size = 2 + name_length,
      .last_value_kind = format.value_kinds - 1,
  };
  struct ep_layout at = ep_layout_of(&header);

  uint8_t placeholder[EP_PLACEHOLDER_SIZE] = {0};
  ep_header_encode(&header, placeholder);

  uint8_t *record = placeholder + at.records;
  const uint16_t call_sites = 1;
  ep_store64(record + EP_RECORD_NAME, PLACEHOLDER_NAME_MD5);
  memcpy(record + format.num_counters, &num_counters, sizeof num_counters);
  memcpy(record + format.num_sites, &call_sites, sizeof call_sites);

  const struct ep_label label = ep_label_new(EP_PLACEHOLDER, length);
  memcpy(placeholder + at.padding, &label, sizeof label);

  if (version & EP_KIND_BYTE_COVERAGE)
    memset(placeholder + at.counters, 0xff, num_counters);

  // The name's length, and a compressed length of 0.
  placeholder[at.names] = (uint8_t)name_length;
  memcpy(placeholder + at.names + 2, PLACEHOLDER_NAME, name_length);

  // The block's size, one kind, that kind, and one site, which stays empty.
  const uint32_t block[] = {(uint32_t)(length - at.values), 1, EP_CALL_TARGET,
                            call_sites};
  memcpy(placeholder + at.values, block, sizeof block);
  return ep_os_write(file, offset, placeholder, sizeof placeholder);
}
