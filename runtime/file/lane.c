#include "lane.h"

#include "../profile/counts.h"
#include "../profile/emit.h"
#include "placeholder.h"

static struct ep_label label_for(const struct ep_image *image,
                                 uint64_t counts_offset) {
  struct ep_label label =
      ep_label_new(EP_LANE, counts_offset + image->counts_size);
  label.identity = image->identity;
  label.writer = ep_os_process_token();
  label.path_size = strlen(image->path);
  return label;
}

/// A lane made under another page size has the identity but not the shape.
static bool has_shape(const struct ep_profile *found,
                      const struct ep_image *image) {
  struct ep_header expected = ep_lane_header(image);
  expected.padding_before_counters = found->header.padding_before_counters;
  return !memcmp(&found->header, &expected, sizeof expected) &&
         found->label.identity == image->identity &&
         found->length == found->layout.counters + image->counts_size &&
         (found->offset + found->layout.counters) % image->page == 0;
}

static ep_error renew_label(const struct ep_file *file,
                            const struct ep_profile *found,
                            const struct ep_image *image,
                            struct ep_label label) {
  uint64_t at = found->offset + found->layout.padding;
  if (sizeof label + label.path_size <= found->header.padding_before_counters)
    EP_TRY(ep_os_write(file, at + sizeof label, image->path, label.path_size));
  else
    label.path_size = found->label.path_size;
  return ep_os_write(file, at, &label, sizeof label);
}

/// One bad record would make LLVM reject the whole file.
static ep_error repair_records(struct ep_lane *lane,
                               const struct ep_profile *found,
                               const struct ep_image *image,
                               struct ep_span buffer) {
  size_t batch = buffer.size / EP_RECORD.size;
  for (size_t first = 0; first < image->num_records; first += batch) {
    size_t count = ep_min(batch, image->num_records - first);
    size_t size = count * EP_RECORD.size;
    uint64_t at =
        found->offset + found->layout.records + first * EP_RECORD.size;
    EP_TRY(ep_os_read(&lane->file, at, buffer.start, size));
    if (!ep_correct_records(buffer.start, first, count, image, &found->header))
      continue;
    lane->was_repaired = true;
    EP_TRY(ep_os_write(&lane->file, at, buffer.start, size));
  }
  return EP_OK;
}

ep_error ep_lane_reuse(struct ep_lane *lane, const struct ep_image *image,
                       struct ep_index *index, struct ep_span buffer) {
  for (size_t i = 0; i < index->num_lanes; ++i) {
    struct ep_index_entry entry = index->lanes[i];
    if (entry.identity != image->identity)
      continue;
    lane->is_first = false;
    ep_error error = ep_os_lock_lane(&lane->file, entry.offset);
    if (error == EP_BUSY)
      continue;
    EP_TRY(error);

    struct ep_profile found;
    EP_TRY(ep_index_read(index, &lane->file, entry.offset, &found));
    if (found.offset != entry.offset || !has_shape(&found, image))
      continue;
    lane->counts_offset = found.offset + found.layout.counters;
    lane->fresh = lane->was_repaired = false;
    // A copy of the file may have holes, and a full disk would then be SIGBUS.
    if (found.offset + found.length > lane->file.solid_size)
      EP_TRY(
          ep_os_reserve(&lane->file, lane->counts_offset, image->counts_size));
    struct ep_label label = label_for(image, found.layout.counters);
    // This process, or one that it shares an exec with, may have looked
    // already.
    if (found.label.writer >> 32 != label.writer >> 32)
      EP_TRY(repair_records(lane, &found, image, buffer));
    return renew_label(&lane->file, &found, image, label);
  }
  return EP_BUSY;
}

/// Writes a lane to a file, except for its head, which it keeps.
struct headless_sink {
  struct ep_sink sink;
  uint64_t start;
  uint8_t head[EP_PLACEHOLDER_SIZE];
};

static ep_error write_headless(struct ep_sink *sink, const void *bytes,
                               size_t size) {
  struct headless_sink *self = (struct headless_sink *)sink;
  size_t kept = 0;
  if (sink->offset < EP_PLACEHOLDER_SIZE) {
    kept = ep_min(size, EP_PLACEHOLDER_SIZE - sink->offset);
    memcpy(self->head + sink->offset, bytes, kept);
  }
  return ep_os_write(sink->target, self->start + sink->offset + kept,
                     (const uint8_t *)bytes + kept, size - kept);
}

ep_error ep_lane_append(struct ep_lane *lane, const struct ep_image *image,
                        uint64_t end, bool visible, struct ep_span buffer) {
  struct ep_file *file = &lane->file;
  struct ep_header header = ep_lane_header(image);
  struct ep_layout layout = ep_layout_of(&header);
  struct ep_label label = label_for(image, layout.counters);
  uint64_t start = ep_align(end, image->page);
  EP_ASSERT(layout.counters % image->page == 0 &&
            label.length % image->page == 0);
  if (visible && label.length > EP_PLACEHOLDER_MAX_LENGTH)
    return EP_FOREIGN;

  EP_TRY(ep_os_lock_lane(file, start));
  if (visible && !start) // Zeros must not be the first thing in a file.
    EP_TRY(ep_placeholder_write(file, 0, image->version, EP_PLACEHOLDER_SIZE));
  EP_TRY(ep_os_reserve(file, start, label.length));
  if (visible)
    EP_TRY(ep_placeholder_write(file, start, image->version, label.length));

  struct headless_sink out = {
      .sink = {write_headless, file, .zeroed = true, .buffer = buffer},
      .start = start};
  ep_emit_lane(&out.sink, image, &label);
  EP_TRY(ep_sink_flush(&out.sink));
  EP_ASSERT(ep_align(out.sink.offset, image->page) == label.length);
  // The head must not arrive before the rest. If the file cannot be flushed,
  // the program hears of that when it asks for a write.
  ep_os_settle(file);
  EP_TRY(ep_os_write(file, start, out.head, sizeof out.head));
  ep_os_settle(file);

  lane->counts_offset = start + layout.counters;
  lane->fresh = true;
  return EP_OK;
}

static ep_error read_counts(const struct ep_lane *lane,
                            const struct ep_image *image, uint8_t *to) {
  return ep_os_read(&lane->file, lane->counts_offset, to, image->counts_size);
}

/// `before` and `after` are room for the lane's counts.
static ep_error add_to_file(const struct ep_lane *lane,
                            const struct ep_image *image, uint8_t *counts,
                            uint8_t *written, uint8_t *before, uint8_t *after) {
  EP_TRY(read_counts(lane, image, before));
  memcpy(after, before, image->counts_size);
  ep_transfer(image, (struct ep_transfer){EP_COPY, after, counts, NULL});
  // Only counts differ, so however little of this arrives, it is readable.
  ep_error error =
      ep_os_write(&lane->file, lane->counts_offset, after, image->counts_size);
  if (error && !read_counts(lane, image, after))
    ep_transfer(image, (struct ep_transfer){EP_COPY, written, after, before});
  else
    ep_transfer(image, (struct ep_transfer){EP_COPY, written, counts, NULL});
  return error;
}

ep_error ep_lane_add(const struct ep_lane *lane, const struct ep_image *image,
                     uint8_t *counts, uint8_t *written) {
  size_t size = image->counts_size;
  uint8_t *room = ep_os_allocate(2 * size);
  ep_error error =
      room ? add_to_file(lane, image, counts, written, room, room + size)
           : EP_NO_MEMORY;
  ep_os_free(room, 2 * size);
  return error;
}
