#include "lane.h"

#include "../profile/counts.h"
#include "../profile/emit.h"
#include "append.h"

struct ep_label ep_label_for(const struct ep_image *image,
                             enum ep_label_role role, uint64_t length) {
  struct ep_label label = ep_label_new(role, length);
  label.identity = image->identity;
  label.writer = ep_os_process_token();
  label.path_size = strlen(image->path);
  return label;
}

ep_error ep_lane_lock(struct ep_lane *lane, uint64_t lock) {
  ep_error error = ep_os_lock_lane(&lane->file, lock);
  lane->was_in_use = error == EP_BUSY;
  return lane->is_shared && (!error || lane->was_in_use)
             ? ep_os_share_lane(&lane->file, lock)
             : error;
}

static struct ep_lane_place place_of_lane(const struct ep_image *image,
                                          uint64_t start,
                                          const struct ep_layout *layout) {
  uint64_t label = start + layout->padding, counters = start + layout->counters;
  uint64_t mark = counters - sizeof(ep_crowded_mark);
  struct ep_range skipped = image->skipped;
  size_t first_size = skipped.size ? skipped.offset : image->counts_size;
  return (struct ep_lane_place){
      .lock = start,
      .writer = label + offsetof(struct ep_label, writer),
      .crowded = label + sizeof(struct ep_label) + strlen(image->path) <= mark
                     ? mark
                     : 0,
      .pieces = {{counters, first_size},
                 {counters + first_size + skipped.size,
                  image->counts_size - first_size}}};
}

/// A lane made under another page size has the identity but not the shape.
static bool has_lane_shape(const struct ep_profile *found,
                           const struct ep_image *image) {
  struct ep_header expected = ep_lane_header(image);
  expected.padding_before_counters = found->header.padding_before_counters;
  return found->label.role == EP_LANE &&
         !memcmp(&found->header, &expected, sizeof expected) &&
         found->label.identity == image->identity &&
         found->length == ep_paged_length(image, &found->layout) &&
         (found->offset + found->layout.counters) % image->page == 0;
}

static ep_error renew_label(const struct ep_file *file,
                            const struct ep_profile *found,
                            const struct ep_image *image,
                            struct ep_label label) {
  uint64_t at = found->offset + ep_label_offset(found);
  if (sizeof label + label.path_size <= found->header.padding_before_counters)
    EP_TRY(ep_os_write(file, at + sizeof label, image->path, label.path_size));
  else
    label.path_size = found->label.path_size;
  return ep_os_write(file, at, &label, sizeof label);
}

/// One bad record would make LLVM reject the whole file.
static ep_error repair_records(struct ep_lane *lane,
                               const struct ep_image *image,
                               const struct ep_profile *found, size_t number,
                               struct ep_span buffer) {
  size_t batch = buffer.size / EP_RECORD.size;
  uint64_t start = found->offset + found->layout.records +
                   number * image->sections.records.size;
  for (size_t first = 0; first < image->num_records; first += batch) {
    size_t count = ep_min(batch, image->num_records - first);
    size_t size = count * EP_RECORD.size;
    uint64_t at = start + first * EP_RECORD.size;
    EP_TRY(ep_os_read(&lane->file, at, buffer.start, size));
    if (!ep_correct_records(buffer.start, first, count, image, number))
      continue;
    lane->was_repaired = true;
    EP_TRY(ep_os_write(&lane->file, at, buffer.start, size));
  }
  return EP_OK;
}

ep_error ep_lane_take_over(struct ep_lane *lane, const struct ep_image *image,
                           const struct ep_profile *found, size_t number,
                           uint64_t last_writer, struct ep_span buffer) {
  // A copy of the file may have holes, and a full disk would then be SIGBUS.
  for (size_t i = 0; i < EP_LENGTH(lane->place.pieces); ++i) {
    struct ep_range piece = lane->place.pieces[i];
    if (piece.size && piece.offset + piece.size > lane->file.solid_size)
      EP_TRY(ep_os_reserve(&lane->file, piece.offset, piece.size));
  }
  struct ep_label label = ep_label_for(image, found->label.role, found->length);
  // This process, or one that it shares an exec with, may have looked already.
  if (last_writer >> 32 != label.writer >> 32)
    EP_TRY(repair_records(lane, image, found, number, buffer));
  if (found->label.role == EP_BUNDLE)
    EP_TRY(ep_os_write(&lane->file, lane->place.writer, &label.writer,
                       sizeof label.writer));
  return renew_label(&lane->file, found, image, label);
}

ep_error ep_lane_reuse(struct ep_lane *lane, const struct ep_image *image,
                       const struct ep_profile *found, struct ep_span buffer) {
  if (!has_lane_shape(found, image))
    return EP_BUSY;
  lane->place = place_of_lane(image, found->offset, &found->layout);
  return ep_lane_take_over(lane, image, found, 0, found->label.writer, buffer);
}

ep_error ep_lane_append(struct ep_lane *lane, const struct ep_image *image,
                        uint64_t end, bool is_visible, struct ep_span buffer) {
  struct ep_header header = ep_lane_header(image);
  struct ep_layout layout = ep_layout_of(&header);
  struct ep_label label =
      ep_label_for(image, EP_LANE, ep_paged_length(image, &layout));
  struct ep_appending out = {.version = image->version,
                             .start = ep_align(end, image->page),
                             .length = label.length,
                             .is_visible = is_visible};
  EP_TRY(ep_lane_lock(lane, out.start));
  EP_TRY(ep_append_begin(&out, &lane->file, buffer));
  ep_emit_lane(&out.sink, image, &label);
  EP_TRY(ep_append_finish(&out));
  lane->place = place_of_lane(image, out.start, &layout);
  lane->fresh = true;
  return EP_OK;
}

static ep_error read_counts(const struct ep_lane *lane, uint8_t *to) {
  const struct ep_range *pieces = lane->place.pieces;
  EP_TRY(ep_os_read(&lane->file, pieces[0].offset, to, pieces[0].size));
  return ep_os_read(&lane->file, pieces[1].offset, to + pieces[0].size,
                    pieces[1].size);
}

static ep_error overwrite_counts(const struct ep_lane *lane,
                                 const uint8_t *from) {
  const struct ep_range *pieces = lane->place.pieces;
  EP_TRY(ep_os_write(&lane->file, pieces[0].offset, from, pieces[0].size));
  return ep_os_write(&lane->file, pieces[1].offset, from + pieces[0].size,
                     pieces[1].size);
}

/// `before` and `after` are room for the lane's counts.
static ep_error add_to_file(const struct ep_lane *lane,
                            const struct ep_image *image, uint8_t *counts,
                            uint8_t *written, uint8_t *before, uint8_t *after) {
  EP_TRY(read_counts(lane, before));
  memcpy(after, before, image->counts_size);
  ep_transfer(image, (struct ep_transfer){EP_COPY, after, counts, NULL});
  // Only counts differ, so however little of this arrives, it is readable.
  ep_error error = overwrite_counts(lane, after);
  if (error && !read_counts(lane, after))
    ep_transfer(image, (struct ep_transfer){EP_COPY, written, after, before});
  else
    ep_transfer(image, (struct ep_transfer){EP_COPY, written, counts, NULL});
  return error;
}

ep_error ep_lane_add(const struct ep_lane *lane, const struct ep_image *image,
                     uint8_t *counts, uint8_t *written) {
  EP_ASSERT(!lane->is_shared);
  size_t size = image->counts_size;
  uint8_t *room = ep_os_allocate(2 * size);
  ep_error error =
      room ? add_to_file(lane, image, counts, written, room, room + size)
           : EP_NO_MEMORY;
  ep_os_free(room, 2 * size);
  return error;
}
