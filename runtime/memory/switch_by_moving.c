// Switches a writer to a mapping at another address, for want of a way to
// replace memory that is in use. The caller then points code at the new
// mapping.
//
// A function that is running has the old address, and no one can tell when it
// will return. So a retired mapping stays, its lane stays claimed, and
// ep_writer_gather collects from it. There is at most one for each file, and
// one in private memory: a writer that comes back takes up its old one.
//
// With a file for each test, that would take quadratic time. So only the first
// mapping and the latest few are collected from. The others stay mapped, and
// what is still counted in one stays in its file.

#include "writer.h"

bool ep_writer_maps_in_place(const struct ep_writer *writer,
                             const struct ep_image *image, enum ep_part part) {
  (void)writer, (void)image, (void)part;
  return false;
}

ep_error ep_map_pieces_over(const struct ep_lane *lane, size_t first,
                            uint8_t *counts) {
  (void)counts;
  EP_ASSERT(first == 1 && !lane->place.pieces[1].size);
  return EP_OK;
}

/// Null `file` asks for the one in private memory.
static struct ep_retired *find_retired(const struct ep_writer *writer,
                                       const struct ep_file_id *file) {
  struct ep_retired *it = writer->retired;
  while (it && !(it->mapping.lock_keeper
                     ? file && ep_same_file(it->mapping.file, *file)
                     : !file))
    it = it->next;
  return it;
}

/// Makes `retired`'s view the writer's, and the other way round.
static ep_error exchange(struct ep_writer *writer, const struct ep_image *image,
                         struct ep_retired *retired) {
  struct ep_mapped_lane old = writer->mapping, next = retired->mapping;
  if (!old.baseline && !(old.baseline = ep_counts_new(image)))
    return EP_NO_MEMORY;
  if (!next.lock_keeper && next.baseline) {
    // What has been gathered from private memory is still in it.
    ep_writer_gather(writer, image);
    ep_transfer(image, (struct ep_transfer){EP_MOVE, NULL, next.counts, NULL});
    retired->mapping.baseline = NULL;
    ep_counts_free(image, next.baseline);
    next.baseline = NULL;
  }
  retired->mapping = old;
  writer->mapping = next;
  return EP_OK;
}

static void forget_oldest(struct ep_writer *writer,
                          const struct ep_image *image) {
  enum { MOST_LANES = 8 };
  size_t count = 0;
  for (struct ep_retired **link = &writer->retired; *link;
       link = &(*link)->next) {
    struct ep_retired *it = *link;
    if (it->mapping.is_first || !it->mapping.lock_keeper ||
        ++count <= MOST_LANES)
      continue;
    ep_writer_gather(writer, image);
    // If this fails, the system writes the pages in its own time.
    ep_os_sync_mapping(it->mapping.counts, image->counts_size);
    ep_mapping_close(
        &(struct ep_mapped_lane){.baseline = it->mapping.baseline,
                                 .lock_keeper = it->mapping.lock_keeper},
        image);
    *link = it->next;
    *it =
        (struct ep_retired){{.counts = it->mapping.counts}, writer->forgotten};
    writer->forgotten = it;
    return;
  }
}

/// Keeps or closes `mapping`.
static ep_error move_into(struct ep_writer *writer,
                          const struct ep_image *image,
                          struct ep_mapped_lane mapping) {
  if (!writer->mapping.counts) {
    writer->mapping = mapping;
    writer->mapping.is_first = true;
    return EP_OK;
  }
  struct ep_retired *retired = ep_os_allocate(sizeof *retired);
  ep_error error = EP_NO_MEMORY;
  if (retired) {
    *retired = (struct ep_retired){mapping, writer->retired};
    error = exchange(writer, image, retired);
  }
  if (error) {
    ep_mapping_close(&mapping, image);
    ep_os_free(retired, sizeof *retired);
    return error;
  }
  writer->retired = retired;
  forget_oldest(writer, image);
  return EP_OK;
}

ep_error ep_writer_attach(struct ep_writer *writer,
                          const struct ep_image *image, struct ep_lane *lane) {
  if (ep_writer_has_lane(writer) &&
      ep_same_file(writer->mapping.file, lane->file.id))
    return EP_OK;
  struct ep_retired *retired = find_retired(writer, &lane->file.id);
  if (retired)
    return exchange(writer, image, retired);
  struct ep_mapped_lane mapping;
  EP_TRY(ep_mapping_open(&mapping, image, lane));
  return move_into(writer, image, mapping);
}

ep_error ep_writer_detach(struct ep_writer *writer,
                          const struct ep_image *image) {
  if (writer->mapping.counts && !ep_writer_has_lane(writer))
    return EP_OK;
  struct ep_retired *retired = find_retired(writer, NULL);
  if (retired)
    return exchange(writer, image, retired);
  struct ep_mapped_lane mapping = {.counts = ep_counts_new(image)};
  return mapping.counts ? move_into(writer, image, mapping) : EP_NO_MEMORY;
}
