#include "emit.h"

#include "counts.h"
#include "targets.h"
#include "values.h"

static void emit_padded(struct ep_sink *sink, struct ep_span bytes) {
  ep_sink_put(sink, bytes.start, bytes.size);
  ep_sink_fill(sink, 0, -bytes.size % 8);
}

static void emit_header(struct ep_sink *sink, const struct ep_image *image,
                        const struct ep_header *header) {
  uint8_t bytes[sizeof *header];
  ep_sink_put(sink, bytes, ep_header_encode(header, bytes));
  uint64_t id_size = image->build_id.size;
  if (id_size) {
    ep_sink_put(sink, &id_size, sizeof id_size);
    emit_padded(sink, image->build_id);
  }
}

/// How far a lane's records are from their counters and bitmap, beyond what the
/// module's own are.
struct shifts {
  uint64_t of[EP_VALUES];
};

static struct shifts shifts_of(const struct ep_image *image, size_t lane) {
  struct shifts shifts;
  for (enum ep_part part = 0; part < EP_VALUES; ++part)
    shifts.of[part] =
        lane * (ep_part_span(image, part) - image->sections.records.size);
  return shifts;
}

/// Makes the `index`th record as a profile has it: without addresses.
static inline void make_record(uint8_t *record, size_t index,
                               const struct ep_image *image,
                               struct shifts shifts) {
  memcpy(record, ep_image_record(image, index), EP_RECORD.size);
  ep_store64(record + EP_RECORD.function, ep_function_key(record));
  ep_store64(record + EP_RECORD.values, 0);
  const size_t fields[] = {EP_RECORD_COUNTERS, EP_RECORD.bitmap};
  bool is_duplicate = ep_image_is_duplicate(image, index);
#pragma GCC unroll 2
  for (enum ep_part part = 0; part < EP_VALUES; ++part) {
    if (!fields[part])
      continue;
    // A duplicate gets the blank counters and bitmap.
    uint64_t pointer = is_duplicate
                           ? image->deltas[part] - index * EP_RECORD.size +
                                 image->parts[part].size
                           : ep_load64(record + fields[part]);
    ep_store64(record + fields[part], pointer + shifts.of[part]);
  }
}

void ep_emit_records(struct ep_sink *sink, const struct ep_image *image,
                     size_t lane) {
  struct shifts shifts = shifts_of(image, lane);
  for (size_t i = 0; i < image->num_records; ++i) {
    uint8_t spare[EP_RECORD_MAX];
    uint8_t *room = ep_sink_take(sink, EP_RECORD.size);
    make_record(room ? room : spare, i, image, shifts);
    if (!room)
      ep_sink_put(sink, spare, EP_RECORD.size);
  }
}

bool ep_correct_records(uint8_t *records, size_t first, size_t count,
                        const struct ep_image *image, size_t lane) {
  struct shifts shifts = shifts_of(image, lane);
  uint64_t differences = 0;
  for (size_t i = 0; i < count; ++i, records += EP_RECORD.size) {
    uint8_t record[EP_RECORD_MAX];
    make_record(record, first + i, image, shifts);
#pragma GCC unroll 16
    for (size_t at = 0; at < EP_RECORD.size; at += 8)
      differences |= ep_load64(records + at) ^ ep_load64(record + at);
    if (differences)
      memcpy(records, record, EP_RECORD.size);
  }
  return differences != 0;
}

static void emit_part(struct ep_sink *sink, const struct ep_image *image,
                      enum ep_part part, const uint8_t *counts) {
  struct ep_range range = image->parts[part];
  if (counts)
    ep_sink_put(sink, counts + range.offset, range.size);
  else
    ep_sink_fill(sink, ep_blank_byte(image, part), range.size);
  ep_sink_fill(sink, ep_blank_byte(image, part), image->spare[part]);
}

static void emit_vtables(struct ep_sink *sink, const struct ep_image *image) {
  struct ep_span section = image->sections.vtables;
  struct ep_vtable_record vtable;
  for (size_t i = 0; i < section.size / sizeof vtable; ++i) {
    memcpy(&vtable, section.start + i * sizeof vtable, sizeof vtable);
    vtable.address = ep_vtable_key(i);
    ep_sink_put(sink, &vtable, sizeof vtable);
  }
}

static void emit_names(struct ep_sink *sink, const struct ep_image *image) {
  emit_padded(sink, image->sections.names);
  emit_vtables(sink, image);
  emit_padded(sink, image->sections.vtable_names);
}

/// `block` is the same block among the counts, or null.
static void emit_block(struct ep_sink *sink, const struct ep_image *image,
                       const uint8_t *record, const uint8_t *block) {
  uint32_t size_and_kinds[] = {(uint32_t)ep_block_size(image, record), 0};
  for (unsigned kind = 0; kind < EP_VALUE_KINDS; ++kind)
    size_and_kinds[1] += ep_record_sites(EP_RECORD, record, kind) != 0;
  ep_sink_put(sink, size_and_kinds, sizeof size_and_kinds);

  for (unsigned kind = 0; kind < EP_VALUE_KINDS; ++kind) {
    struct ep_site_run run = ep_site_run(image, record, kind);
    if (!run.sites)
      continue;
    const uint32_t kind_and_sites[] = {kind, run.sites};
    ep_sink_put(sink, kind_and_sites, sizeof kind_and_sites);
    ep_sink_fill(sink, (uint8_t)run.slots_per_site, run.sites);
    ep_sink_fill(sink, 0, -run.sites % 8);
    for (size_t i = 0; i < (size_t)run.sites * run.slots_per_site; ++i) {
      struct ep_slot slot = {0};
      if (block)
        memcpy(&slot, block + run.offset + i * sizeof slot, sizeof slot);
      if (kind == EP_MEMOP_SIZE)
        slot.value = ep_memop_value((unsigned)(i % EP_MEMOP_SLOTS));
      ep_sink_put(sink, &slot, sizeof slot);
    }
  }
}

static void emit_values(struct ep_sink *sink, const struct ep_image *image,
                        const uint8_t *counts) {
  struct ep_range values = image->parts[EP_VALUES];
  for (size_t i = 0, at = 0; at < values.size; ++i) {
    const uint8_t *record = ep_image_record(image, i);
    if (!ep_record_has_sites(EP_RECORD, record))
      continue;
    emit_block(sink, image, record,
               counts ? counts + values.offset + at : NULL);
    at += ep_block_size(image, record);
  }
}

/// Everything from the counters on. `counts` is null for no counts.
static void emit_from_counters(struct ep_sink *sink,
                               const struct ep_image *image,
                               const struct ep_header *header,
                               const uint8_t *counts) {
  emit_part(sink, image, EP_COUNTERS, counts);
  ep_sink_fill(sink, 0, header->padding_after_counters);
  emit_part(sink, image, EP_BITMAP, counts);
  ep_sink_fill(sink, 0, header->padding_after_bitmap);
  emit_names(sink, image);
  emit_values(sink, image, counts);
}

void ep_emit_lane(struct ep_sink *sink, const struct ep_image *image,
                  const struct ep_label *label) {
  struct ep_header header = ep_lane_header(image);
  emit_header(sink, image, &header);
  ep_emit_records(sink, image, 0);
  ep_sink_put(sink, label, sizeof *label);
  ep_sink_put(sink, image->path, label->path_size);
  ep_sink_fill(sink, 0,
               header.padding_before_counters - sizeof *label -
                   label->path_size);
  emit_from_counters(sink, image, &header, NULL);
}

void ep_emit_bundle(struct ep_sink *sink, const struct ep_image *image,
                    size_t capacity) {
  struct ep_header header = ep_bundle_header(image, 1, capacity);
  struct ep_layout layout = ep_layout_of(&header);
  emit_header(sink, image, &header);
  ep_emit_records(sink, image, 0);
  const uint64_t shape[] = {capacity, image->num_records};
  uint64_t at = layout.counters - sizeof(struct ep_bundle_label) +
                offsetof(struct ep_bundle_label, capacity);
  ep_sink_fill(sink, 0, at - layout.padding);
  ep_sink_put(sink, shape, sizeof shape);
  ep_sink_fill(sink, 0, layout.names - at - sizeof shape);
  emit_names(sink, image);
}

void ep_emit_plain(struct ep_sink *sink, const struct ep_image *image,
                   const uint8_t *counts) {
  struct ep_header header = ep_plain_header(image);
  emit_header(sink, image, &header);
  ep_emit_records(sink, image, 0);
  emit_from_counters(sink, image, &header, counts);
}

uint64_t ep_plain_size(const struct ep_image *image) {
  struct ep_header header = ep_plain_header(image);
  struct ep_layout layout = ep_layout_of(&header);
  return layout.values + image->parts[EP_VALUES].size;
}
