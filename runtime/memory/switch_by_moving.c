// Switches a writer to a mapping at another address, for want of a way to
// replace memory that is in use. The caller then points code at the new
// mapping.
//
// A function that is running has the old address, and no one can tell when it
// will return. So every retired mapping stays, its lane stays claimed, and
// ep_writer_gather collects from it. There is at most one for each file, and
// one in private memory: a writer that comes back takes up its old one.

#include "writer.h"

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
  struct ep_mapping old = writer->mapping, next = retired->mapping;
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

/// Keeps or closes `mapping`.
static ep_error move_into(struct ep_writer *writer,
                          const struct ep_image *image,
                          struct ep_mapping mapping) {
  if (!writer->mapping.counts) {
    writer->mapping = mapping;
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
  return EP_OK;
}

ep_error ep_writer_attach(struct ep_writer *writer,
                          const struct ep_image *image,
                          const struct ep_lane *lane) {
  if (ep_writer_has_lane(writer) &&
      ep_same_file(writer->mapping.file, lane->file.id))
    return EP_OK;
  struct ep_retired *retired = find_retired(writer, &lane->file.id);
  if (retired)
    return exchange(writer, image, retired);
  struct ep_mapping mapping;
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
  struct ep_mapping mapping = {.counts = ep_counts_new(image)};
  return mapping.counts ? move_into(writer, image, mapping) : EP_NO_MEMORY;
}
