#include "image.h"

#include "../format/label.h"
#include "values.h"

struct ep_header ep_plain_header(const struct ep_image *image) {
  const struct ep_sections *in = &image->sections;
  size_t counters_size = in->counters.size + image->spare[EP_COUNTERS];
  size_t bitmap_size = in->bitmap.size + image->spare[EP_BITMAP];
  struct ep_header header = {
      .magic = EP_RAW_MAGIC,
      .version = image->version,
      .build_ids_size =
          image->build_id.size ? 8 + ep_align(image->build_id.size, 8) : 0,
      .num_records = image->num_records,
      .num_counters = counters_size / ep_counter_size(image->version),
      .padding_after_counters = -counters_size % 8,
      .bitmap_size = bitmap_size,
      .padding_after_bitmap = -bitmap_size % 8,
      .names_size = in->names.size,
      .num_vtables = in->vtables.size / sizeof(struct ep_vtable_record),
      .vtable_names_size = in->vtable_names.size,
      .last_value_kind = EP_RECORD.value_kinds - 1,
  };
  if (ep_image_is_correlated(image))
    return header;
  uintptr_t records = (uintptr_t)in->records.start;
  header.counters_delta =
      (ep_relative)((uintptr_t)in->counters.start - records);
  if (in->bitmap.size)
    header.bitmap_delta = (ep_relative)((uintptr_t)in->bitmap.start - records);
  return header;
}

struct ep_header ep_lane_header(const struct ep_image *image) {
  struct ep_header header = ep_plain_header(image);
  struct ep_layout plain = ep_layout_of(&header);
  uint64_t label_end = plain.padding + sizeof(struct ep_label) +
                       strlen(image->path) + sizeof(ep_crowded_mark);
  header.padding_before_counters =
      ep_align(label_end, image->page) - plain.padding;
  header.padding_after_counters =
      -(header.num_counters * ep_counter_size(image->version)) % image->page;
  header.padding_after_bitmap = -header.bitmap_size % image->page;
  return header;
}

struct ep_header ep_bundle_header(const struct ep_image *image, size_t lanes,
                                  size_t capacity) {
  struct ep_header header = ep_plain_header(image);
  uint64_t records = ep_layout_of(&header).records;
  size_t each = image->sections.records.size;
  uint64_t counters = ep_align(
      records + capacity * each + sizeof(struct ep_bundle_label), image->page);
  header.num_records *= lanes;
  header.padding_before_counters = counters - records - lanes * each;
  header.num_counters = capacity * ep_part_span(image, EP_COUNTERS) / 8;
  header.bitmap_size = capacity * ep_part_span(image, EP_BITMAP);
  header.padding_after_counters = header.padding_after_bitmap = 0;
  return header;
}

/// Hashes everything that gives a count its meaning, and no address.
static uint64_t hash_record(uint64_t hash, const uint8_t *record,
                            struct ep_range counters, struct ep_range bitmap) {
  uint64_t sites = 0;
  for (unsigned kind = 0; kind < EP_VALUE_KINDS; ++kind)
    sites = sites << 16 | ep_record_sites(EP_RECORD, record, kind);
  // Only the last step waits for the record before this one.
  uint64_t own = ep_hash(ep_load64(record + EP_RECORD_NAME),
                         counters.offset << 24 ^ counters.size);
  own = ep_hash(own + (bitmap.offset << 24 ^ bitmap.size),
                ep_load64(record + EP_RECORD_HASH));
  return ep_hash(hash, own ^ sites);
}

#define MIXED_COMPILERS                                                        \
  "its profile records are not those of raw version " EP_QUOTE(                \
      EP_RAW_VERSION) "; build all its objects with the same clang and flags"

static size_t bytes_for_bits(size_t bits) { return bits / 8 + 1; }

/// Returns whether the bit was set already.
static bool set_bit(uint8_t *bits, size_t index) {
  bool was_set = bits[index / 8] >> index % 8 & 1;
  bits[index / 8] |= (uint8_t)(1 << index % 8);
  return was_set;
}

/// Marks the duplicates, and checks that all other records lie in their
/// sections. `taken` has a clear bit for each counter.
static const char *mark_duplicates(struct ep_image *image,
                                   const struct ep_header *header,
                                   uint8_t *taken) {
  for (size_t i = 0; i < image->num_records; ++i) {
    const uint8_t *record = ep_image_record(image, i);
    struct ep_range counters, bitmap;
    bool fits = ep_record_counters(EP_RECORD, header, record, i, &counters);
    fits &= ep_record_bitmap(EP_RECORD, header, record, i, &bitmap);
    uint64_t first = counters.offset / ep_counter_size(image->version);
    if (!counters.size || first >= header->num_counters ||
        !set_bit(taken, first)) {
      if (!fits)
        return MIXED_COMPILERS;
      continue;
    }
    // A duplicate need not fit: it has the size of another definition.
    if (!image->duplicates && !(image->duplicates = ep_os_allocate(
                                    bytes_for_bits(image->num_records))))
      return EP_OUT_OF_MEMORY;
    set_bit(image->duplicates, i);
    image->spare[EP_COUNTERS] =
        ep_max(image->spare[EP_COUNTERS], counters.size);
    image->spare[EP_BITMAP] = ep_max(image->spare[EP_BITMAP], bitmap.size);
  }
  return NULL;
}

static const char *find_duplicates(struct ep_image *image,
                                   const struct ep_header *header) {
  size_t size = bytes_for_bits(header->num_counters);
  uint8_t *taken = ep_os_allocate(size);
  const char *fault =
      taken ? mark_duplicates(image, header, taken) : EP_OUT_OF_MEMORY;
  ep_os_free(taken, size);
  return fault;
}

void ep_image_free(struct ep_image *image) {
  ep_os_free(image->duplicates, bytes_for_bits(image->num_records));
  image->duplicates = NULL;
}

/// An incremental link leaves zeros where the hash of a name should be.
static bool has_padding(struct ep_span records) {
  for (size_t at = 0; at + 8 <= records.size && EP_OS_PADS_SECTIONS;
       at += EP_RECORD.size)
    if (!ep_load64(records.start + at + EP_RECORD_NAME))
      return true;
  return false;
}

static void lay_out_counts(struct ep_image *image, size_t values_size) {
  // Fewer pages are not worth a second mapping.
  enum { LEAST_SKIPPED_PAGES = 16 };
  struct ep_header header = ep_lane_header(image);
  struct ep_layout lane = ep_layout_of(&header);
  size_t names = lane.names - lane.counters,
         values = lane.values - lane.counters;
  size_t pages = (values - names) / image->page;
  if (values_size && EP_OS_CAN_REMAP && pages >= LEAST_SKIPPED_PAGES)
    image->skipped = (struct ep_range){names, pages * image->page};
  values = values_size ? values - image->skipped.size : names;

  const struct ep_sections *in = &image->sections;
  image->parts[EP_COUNTERS] = (struct ep_range){0, in->counters.size};
  image->parts[EP_BITMAP] =
      (struct ep_range){lane.bitmap - lane.counters, in->bitmap.size};
  image->parts[EP_VALUES] = (struct ep_range){values, values_size};
  image->counts_size = ep_align(values + values_size, image->page);
  image->lane_size = ep_paged_length(image, &lane);
  image->deltas[EP_COUNTERS] = header.counters_delta;
  image->deltas[EP_BITMAP] = header.bitmap_delta;
}

const char *ep_image_measure(struct ep_image *image) {
  const struct ep_sections *in = &image->sections;
  if (has_padding(in->records))
    return "the linker has padded its profile records; link it with "
           "/incremental:no";
  if (ep_raw_version(image->version) != EP_RAW_VERSION ||
      in->records.size % EP_RECORD.size ||
      in->counters.size % ep_counter_size(image->version))
    return MIXED_COMPILERS;
  image->num_records = in->records.size / EP_RECORD.size;
  if (image->version & EP_KIND_DEBUG_CORRELATED && image->num_records)
    return "only some of its objects have debug-info correlation; build them "
           "all with it, or none";

  struct ep_header header = ep_plain_header(image);
  uint64_t hash = 0, values_size = 0, counters_end = 0, hit_records = 0;
  // As a rule, each record's counters follow those of the one before.
  bool regular = true;
  for (size_t i = 0; i < image->num_records; ++i) {
    const uint8_t *record = ep_image_record(image, i);
    struct ep_range counters, bitmap;
    regular &= ep_record_counters(EP_RECORD, &header, record, i, &counters);
    regular &= ep_record_bitmap(EP_RECORD, &header, record, i, &bitmap);
    regular &= counters.offset >= counters_end;
    counters_end = counters.offset + counters.size;
    hash = hash_record(hash, record, counters, bitmap);
    hit_records += ep_load64(record + EP_RECORD_HASH) >> 32 == EP_HIT_HASH_TAG;
    if (ep_record_has_sites(EP_RECORD, record))
      values_size += ep_block_size(image, record);
  }
  image->has_hits = hit_records && image->version & EP_KIND_BYTE_COVERAGE;
  if (image->has_hits && hit_records != image->num_records)
    return "only some of its objects have hit counters; compile them all with "
           "the same flags from everprof";
  const char *fault = regular ? NULL : find_duplicates(image, &header);
  if (fault)
    return fault;

  const uint64_t shape[] = {
      image->version,   in->counters.size,     in->bitmap.size, in->names.size,
      in->vtables.size, in->vtable_names.size, values_size};
  for (size_t i = 0; i < EP_LENGTH(shape); ++i)
    hash = ep_hash(hash, shape[i]);
  hash = ep_hash_bytes(hash, image->build_id.start, image->build_id.size);
  if (ep_image_is_correlated(image) && !image->build_id.size)
    hash = ep_hash_string(hash, image->path);
  image->identity = hash;
  lay_out_counts(image, values_size);
  return NULL;
}
