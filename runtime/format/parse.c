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

/// Returns EP_MISSING unless a label is at `offset`, in the padding, and has
/// the role of a bundle or not as `is_bundle` says.
static ep_error read_label_at(struct ep_source *source,
                              struct ep_profile *profile, uint64_t offset,
                              bool is_bundle) {
  struct ep_label label;
  EP_TRY(read_checked(source, profile->offset + offset, &label, sizeof label));
  if (label.magic != EP_LABEL_MAGIC || (label.role == EP_BUNDLE) != is_bundle ||
      label.version != ep_label_version(label.role))
    return EP_MISSING;
  if (label.length < profile->layout.values)
    return EP_DAMAGED;
  // A kill can tear a renewed path from its size; that spoils only the path.
  if (label.path_size > profile->layout.counters - offset - sizeof label)
    label.path_size = 0;
  profile->label = label;
  profile->length = label.length;
  return EP_OK;
}

ep_error ep_read_label(struct ep_source *source, struct ep_profile *profile) {
  const struct ep_layout *layout = &profile->layout;
  uint64_t padding = profile->header.padding_before_counters;
  ep_error error = EP_MISSING;
  if (padding >= sizeof(struct ep_label))
    error = read_label_at(source, profile, layout->padding, false);
  if (error == EP_MISSING && padding >= sizeof(struct ep_bundle_label))
    error =
        read_label_at(source, profile,
                      layout->counters - sizeof(struct ep_bundle_label), true);
  return error == EP_MISSING ? EP_OK : error;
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
  EP_TRY(ep_read_label(source, profile));
  if (!profile->label.magic)
    EP_TRY(measure_values(source, profile));
  return profile->length <= source->size - offset ? EP_OK : EP_DAMAGED;
}
