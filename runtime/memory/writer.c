#include "writer.h"

intptr_t ep_writer_bias(const struct ep_writer *writer,
                        const struct ep_image *image, enum ep_part part) {
  if (ep_writer_maps_in_place(writer, image, part) || !image->parts[part].size)
    return 0;
  return (intptr_t)((uintptr_t)writer->mapping.counts +
                    image->parts[part].offset -
                    (uintptr_t)ep_image_section(image, part).start);
}

static void transfer_sections(const struct ep_writer *writer,
                              const struct ep_image *image,
                              enum ep_transfer_mode mode, uint8_t *counts) {
  for (enum ep_part part = 0; part < EP_VALUES; ++part) {
    if (writer->in_place[part] || writer->shared)
      continue;
    struct ep_span section = ep_image_section(image, part);
    uint8_t *to = counts ? counts + image->parts[part].offset : NULL;
    ep_transfer_part(image, part,
                     (struct ep_transfer){mode, to, section.start, NULL},
                     section.size);
  }
}

void ep_writer_drain(const struct ep_writer *writer,
                     const struct ep_image *image, uint8_t *counts) {
  transfer_sections(writer, image, EP_MOVE, counts);
}

static void gather_retired(struct ep_writer *writer,
                           const struct ep_image *image) {
  for (struct ep_retired *it = writer->retired; it; it = it->next) {
    // Private memory is only read: a thread's plain addition could undo a
    // subtraction, and the counts would then be gathered twice.
    enum ep_transfer_mode mode = it->mapping.lock_keeper ? EP_MOVE : EP_COMMIT;
    ep_transfer(image,
                (struct ep_transfer){mode, ep_writer_atomic_counts(writer),
                                     it->mapping.counts, it->mapping.baseline});
  }
}

void ep_writer_gather(struct ep_writer *writer, const struct ep_image *image) {
  ep_writer_drain(writer, image, writer->mapping.counts);
  gather_retired(writer, image);
}

void ep_writer_transfer(struct ep_writer *writer, const struct ep_image *image,
                        enum ep_transfer_mode mode, uint8_t *to) {
  EP_ASSERT(writer->mapping.counts);
  // A mere copy leaves the counts where the program may be reading them.
  if (mode == EP_COPY && !ep_writer_has_lane(writer))
    transfer_sections(writer, image, EP_COPY, to);
  else
    ep_writer_drain(writer, image, writer->mapping.counts);
  gather_retired(writer, image);
  // A hit that was in the lane already may well have been made again.
  bool takes_all = image->has_hits && mode == EP_COPY;
  if (!writer->borrowed)
    ep_transfer(image, (struct ep_transfer){
                           mode, to, writer->mapping.counts,
                           takes_all ? NULL : writer->mapping.baseline});
}

ep_error ep_writer_sync(const struct ep_writer *writer,
                        const struct ep_image *image) {
  for (struct ep_retired *it = writer->retired; it; it = it->next)
    if (it->mapping.lock_keeper)
      EP_TRY(ep_os_sync_mapping(it->mapping.counts, image->counts_size));
  return ep_writer_has_lane(writer)
             ? ep_os_sync_mapping(writer->mapping.counts, image->counts_size)
             : EP_OK;
}

void ep_writer_forget(struct ep_writer *writer, const struct ep_image *image) {
  ep_writer_drain(writer, image, NULL);
  if (!ep_writer_has_lane(writer))
    ep_writer_transfer(writer, image, EP_MOVE, NULL);
}

void ep_writer_abandon(struct ep_writer *writer, const struct ep_image *image) {
  writer->mapping.baseline = ep_counts_new(image);
  writer->mapping.lock_keeper = NULL;
  writer->borrowed = true;
}

ep_error ep_mapping_open(struct ep_mapped_lane *mapping,
                         const struct ep_image *image, struct ep_lane *lane) {
  void *counts;
  EP_TRY(ep_os_map(&lane->file, lane->place.pieces[0].offset,
                   image->counts_size, &counts));
  *mapping =
      (struct ep_mapped_lane){counts, ep_counts_new(image),
                              .file = lane->file.id, .place = lane->place};
  ep_error error =
      mapping->baseline ? ep_map_pieces_over(lane, 1, counts) : EP_NO_MEMORY;
  if (!error)
    error = ep_os_keep_locks(&lane->file, &mapping->lock_keeper);
  if (error)
    ep_mapping_close(mapping, image);
  else if (!lane->fresh)
    ep_transfer(image, (struct ep_transfer){EP_COMMIT, NULL, mapping->counts,
                                            mapping->baseline});
  return error;
}

void ep_mapping_close(struct ep_mapped_lane *mapping,
                      const struct ep_image *image) {
  ep_counts_free(image, mapping->counts);
  ep_counts_free(image, mapping->baseline);
  ep_os_release_locks(mapping->lock_keeper);
  *mapping = (struct ep_mapped_lane){0};
}

static void free_retired(struct ep_retired **list,
                         const struct ep_image *image) {
  while (*list) {
    struct ep_retired *retired = *list;
    *list = retired->next;
    ep_mapping_close(&retired->mapping, image);
    ep_os_free(retired, sizeof *retired);
  }
}

void ep_writer_free(struct ep_writer *writer, const struct ep_image *image) {
  ep_mapping_close(&writer->mapping, image);
  free_retired(&writer->retired, image);
  free_retired(&writer->forgotten, image);
}
