// Switches a writer by mapping over its counts, which thus never move. Where a
// section owns whole pages, the lane is mapped over that too.

#include "writer.h"

bool ep_writer_maps_in_place(const struct ep_writer *writer,
                             const struct ep_image *image, enum ep_part part) {
  struct ep_span section = ep_image_section(image, part);
  return !writer->shared && section.size &&
         ((uintptr_t)section.start | section.size) % image->page == 0;
}

ep_error ep_map_pieces_over(const struct ep_lane *lane, size_t first,
                            uint8_t *counts) {
  const struct ep_range *pieces = lane->place.pieces;
  for (size_t i = first; i < EP_LENGTH(lane->place.pieces); ++i)
    if (pieces[i].size)
      EP_TRY(ep_os_map_over(&lane->file, pieces[i].offset, pieces[i].size,
                            counts + (i ? pieces[0].size : 0)));
  return EP_OK;
}

/// A second view of the counts of a lane, or null.
static uint8_t *map_again(const struct ep_mapped_lane *mapping,
                          const struct ep_image *image) {
  const struct ep_range *pieces = mapping->place.pieces;
  uint8_t *again = ep_os_map_again(mapping->counts, image->counts_size, NULL);
  if (!again || !pieces[1].size ||
      ep_os_map_again(mapping->counts + pieces[0].size, pieces[1].size,
                      again + pieces[0].size))
    return again;
  ep_counts_free(image, again);
  return NULL;
}

/// Takes all of `mapping` but its address. The writer's own must be good at
/// every instant, for ep_writer_abandon.
static void set_behind(struct ep_writer *writer,
                       struct ep_mapped_lane mapping) {
  writer->mapping.baseline = mapping.baseline;
  writer->mapping.lock_keeper = mapping.lock_keeper;
  writer->mapping.file = mapping.file;
  writer->mapping.place = mapping.place;
  writer->borrowed = false;
}

/// Puts private memory that is blank behind the counts and the sections.
static ep_error map_blank(struct ep_writer *writer,
                          const struct ep_image *image) {
  uint8_t *counts = writer->mapping.counts;
  EP_TRY(ep_os_map_zeros_over(image->counts_size, counts));
  ep_counts_clear(image, counts);
  struct ep_mapped_lane lane = writer->mapping;
  lane.counts = NULL;
  set_behind(writer, (struct ep_mapped_lane){0});
  ep_mapping_close(&lane, image);

  for (enum ep_part part = 0; part < EP_VALUES; ++part) {
    if (!writer->in_place[part])
      continue;
    struct ep_span section = ep_image_section(image, part);
    EP_TRY(ep_os_map_zeros_over(section.size, section.start));
    if (part == EP_COUNTERS)
      ep_counts_clear(image, section.start);
    writer->in_place[part] = false;
  }
  return EP_OK;
}

/// Makes `mapping` the writer's, at the address of its old mapping if it has
/// one.
static ep_error map_lane(struct ep_writer *writer, const struct ep_image *image,
                         struct ep_lane *lane, struct ep_mapped_lane mapping) {
  uint8_t *counts = writer->mapping.counts;
  set_behind(writer, mapping);
  if (!counts) {
    writer->mapping.counts = mapping.counts;
  } else {
    ep_counts_free(image, mapping.counts);
    EP_TRY(ep_map_pieces_over(lane, 0, counts));
  }

  for (enum ep_part part = 0; part < EP_VALUES; ++part) {
    if (!ep_writer_maps_in_place(writer, image, part))
      continue;
    struct ep_span section = ep_image_section(image, part);
    // Set first: a failure may leave a hole, which map_blank must fill.
    writer->in_place[part] = true;
    const struct ep_range *pieces = lane->place.pieces;
    uint64_t at = image->parts[part].offset;
    EP_TRY(ep_os_map_over(&lane->file,
                          at < pieces[0].size ? pieces[0].offset + at
                                              : pieces[1].offset,
                          section.size, section.start));
  }
  return EP_OK;
}

/// Adds the writer's own counts to `to`, before any thread counts there.
///
/// Threads may still be counting in the old lane, and their plain additions
/// would undo a subtraction. So if it can, this only reads that lane, keeps it
/// in view as `old`, and returns how far it has got; the caller finishes once
/// the threads have left.
static uint8_t *bring_counts(struct ep_writer *writer,
                             const struct ep_image *image, uint8_t *to,
                             uint8_t **old) {
  if (ep_writer_has_lane(writer))
    *old = map_again(&writer->mapping, image);
  uint8_t *copied = *old ? ep_counts_new(image) : NULL;
  if (!copied) {
    ep_writer_transfer(writer, image, EP_MOVE, to);
    return NULL;
  }
  ep_writer_drain(writer, image, to);
  ep_transfer(image, (struct ep_transfer){EP_COMMIT, NULL,
                                          writer->mapping.baseline, copied});
  ep_transfer(image, (struct ep_transfer){EP_COMMIT, to, *old, copied});
  return copied;
}

ep_error ep_writer_attach(struct ep_writer *writer,
                          const struct ep_image *image, struct ep_lane *lane) {
  struct ep_mapped_lane mapping, old = writer->mapping;
  EP_TRY(ep_mapping_open(&mapping, image, lane));
  old.counts = NULL;
  uint8_t *copied = NULL;
  if (writer->mapping.counts && !writer->borrowed)
    copied = bring_counts(writer, image, mapping.counts, &old.counts);
  else
    ep_writer_drain(writer, image, mapping.counts);

  ep_error error = map_lane(writer, image, lane, mapping);
  if (error) // The counts so far are safe in the lane.
    map_blank(writer, image);
  if (copied) {
    ep_transfer(image,
                (struct ep_transfer){EP_COPY, ep_writer_atomic_counts(writer),
                                     old.counts, copied});
    ep_transfer(image,
                (struct ep_transfer){EP_MOVE, NULL, old.counts, old.baseline});
    ep_counts_free(image, copied);
  }
  ep_mapping_close(&old, image);
  return error;
}

ep_error ep_writer_detach(struct ep_writer *writer,
                          const struct ep_image *image) {
  if (!writer->mapping.counts)
    return (writer->mapping.counts = ep_counts_new(image)) ? EP_OK
                                                           : EP_NO_MEMORY;
  if (!ep_writer_has_lane(writer))
    return EP_OK;

  uint8_t *own = ep_counts_new(image);
  if (!own)
    return EP_NO_MEMORY;
  ep_writer_transfer(writer, image, EP_MOVE, own);
  ep_error error = map_blank(writer, image);
  ep_transfer(image,
              (struct ep_transfer){EP_COPY, writer->mapping.counts, own, NULL});
  ep_counts_free(image, own);
  return error;
}
