#include "parse.h"

static ep_error read_memory(struct ep_source *source, uint64_t offset, void *to,
                            size_t size) {
  memcpy(to, (const uint8_t *)source->context + offset, size);
  return EP_OK;
}

struct ep_source ep_memory_source(const void *bytes, uint64_t size) {
  return (struct ep_source){read_memory, bytes, size};
}

static ep_error read_checked(struct ep_source *source, uint64_t offset,
                             void *to, size_t size) {
  if (offset > source->size || size > source->size - offset)
    return EP_DAMAGED;
  return source->read(source, offset, to, size);
}

static ep_error skip_zeros(struct ep_source *source, uint64_t *offset) {
  uint8_t bytes[256];
  while (*offset < source->size) {
    size_t size = ep_min(sizeof bytes, source->size - *offset);
    EP_TRY(read_checked(source, *offset, bytes, size));
    for (size_t i = 0; i < size; ++i, ++*offset)
      if (bytes[i])
        return EP_OK;
  }
  return EP_MISSING;
}

static ep_error read_header(struct ep_source *source,
                            struct ep_profile *profile) {
  uint8_t bytes[sizeof(struct ep_header)];
  size_t size = ep_min(sizeof bytes, source->size - profile->offset);
  EP_TRY(read_checked(source, profile->offset, bytes, size));
  if (size == sizeof bytes && ep_load64(bytes) == EP_RAW_MAGIC) {
    uint32_t raw = ep_raw_version(ep_load64(bytes + 8));
    if (raw && (raw < EP_OLDEST_RAW || raw > EP_NEWEST_RAW))
      return EP_FOREIGN;
  }
  if (profile->offset % 8 || !ep_header_decode(&profile->header, bytes, size))
    return EP_DAMAGED;
  profile->layout = ep_layout_of(&profile->header);
  return profile->layout.values <= source->size - profile->offset ? EP_OK
                                                                  : EP_DAMAGED;
}

ep_error ep_adopt_label(struct ep_profile *profile, struct ep_label label) {
  if (profile->header.padding_before_counters < sizeof label ||
      label.magic != EP_LABEL_MAGIC || label.version != EP_LABEL_VERSION)
    return EP_OK;
  if (label.length < profile->layout.values)
    return EP_DAMAGED;
  // A kill can tear a renewed path from its size; that spoils only the path.
  if (label.path_size > profile->header.padding_before_counters - sizeof label)
    label.path_size = 0;
  profile->label = label;
  profile->length = label.length;
  return EP_OK;
}

static ep_error read_label(struct ep_source *source,
                           struct ep_profile *profile) {
  struct ep_label label;
  if (profile->header.padding_before_counters < sizeof label)
    return EP_OK;
  EP_TRY(read_checked(source, profile->offset + profile->layout.padding, &label,
                      sizeof label));
  return ep_adopt_label(profile, label);
}

/// A profile without a label ends after its last value block.
static ep_error measure_values(struct ep_source *source,
                               struct ep_profile *profile) {
  struct ep_record_format format =
      ep_record_format(ep_raw_version(profile->header.version));
  uint64_t records = profile->offset + profile->layout.records, blocks = 0;
  for (uint64_t i = 0; i < profile->header.num_records; ++i) {
    uint8_t record[EP_RECORD_MAX];
    EP_TRY(
        read_checked(source, records + i * format.size, record, format.size));
    blocks += ep_record_has_sites(format, record);
  }

  profile->length = profile->layout.values;
  for (; blocks; --blocks) {
    uint32_t size;
    EP_TRY(read_checked(source, profile->offset + profile->length, &size,
                        sizeof size));
    if (!size || size % 8)
      return EP_DAMAGED;
    profile->length += size;
  }
  return EP_OK;
}

ep_error ep_parse_next(struct ep_source *source, uint64_t offset,
                       struct ep_profile *profile) {
  // LLVM skips zeros between profiles, but not before the first.
  if (offset || !source->size)
    EP_TRY(skip_zeros(source, &offset));

  *profile = (struct ep_profile){.offset = offset};
  EP_TRY(read_header(source, profile));
  EP_TRY(read_label(source, profile));
  if (!profile->label.magic)
    EP_TRY(measure_values(source, profile));
  return profile->length <= source->size - offset ? EP_OK : EP_DAMAGED;
}
