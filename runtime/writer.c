#include "writer.h"

static bool maps_in_place(const struct ep_writer *writer,
                          const struct ep_image *image, enum ep_part part) {
  struct ep_span section = ep_image_section(image, part);
  return !writer->shared && section.size &&
         ((uintptr_t)section.start | section.size) % image->page == 0;
}

intptr_t ep_writer_bias(const struct ep_writer *writer,
                        const struct ep_image *image, enum ep_part part) {
  if (maps_in_place(writer, image, part) || !image->parts[part].size)
    return 0;
  return (intptr_t)((uintptr_t)writer->body + image->parts[part].offset -
                    (uintptr_t)ep_image_section(image, part).start);
}

static void drain_sections(const struct ep_writer *writer,
                           const struct ep_image *image, uint8_t *body) {
  for (enum ep_part part = 0; part < EP_VALUES; ++part) {
    if (writer->in_place[part] || writer->shared)
      continue;
    struct ep_span section = ep_image_section(image, part);
    uint8_t *to = body ? body + image->parts[part].offset : NULL;
    ep_transfer_part(image, part,
                     (struct ep_transfer){EP_MOVE, to, section.start, NULL},
                     section.size);
  }
}

void ep_writer_gather(struct ep_writer *writer, const struct ep_image *image) {
  drain_sections(writer, image, writer->body);
}

void ep_writer_transfer(struct ep_writer *writer, const struct ep_image *image,
                        enum ep_transfer_mode mode, uint8_t *to) {
  if (ep_writer_is_borrowing(writer))
    return;
  ep_writer_gather(writer, image);
  ep_transfer(image,
              (struct ep_transfer){mode, to, writer->body, writer->baseline});
}

void ep_writer_forget(struct ep_writer *writer, const struct ep_image *image) {
  drain_sections(writer, image, NULL);
  if (!ep_writer_has_lane(writer))
    ep_writer_transfer(writer, image, EP_MOVE, NULL);
}

static void release_lane(struct ep_writer *writer,
                         const struct ep_image *image) {
  ep_body_free(image, writer->baseline);
  ep_os_free(writer->anchor, image->page);
  writer->baseline = writer->anchor = NULL;
}

/// Puts private memory with no counts behind the body and the sections.
static ep_error map_blank(struct ep_writer *writer,
                          const struct ep_image *image) {
  void *address = writer->body;
  EP_TRY(ep_os_map_zeros(image->body_size, &address));
  writer->body = address;
  ep_body_clear(image, writer->body);
  release_lane(writer, image);

  for (enum ep_part part = 0; part < EP_VALUES; ++part) {
    if (!writer->in_place[part])
      continue;
    struct ep_span section = ep_image_section(image, part);
    address = section.start;
    EP_TRY(ep_os_map_zeros(section.size, &address));
    if (part == EP_COUNTERS)
      ep_body_clear(image, section.start);
    writer->in_place[part] = false;
  }
  return EP_OK;
}

/// `view` is a mapping of the lane's body; this keeps or frees it.
static ep_error map_lane(struct ep_writer *writer, const struct ep_image *image,
                         const struct ep_lane *lane, void *view) {
  if (writer->body) {
    ep_body_free(image, view);
    view = writer->body;
    EP_TRY(ep_os_map(&lane->file, lane->body_offset, image->body_size, &view));
  }
  writer->body = view;

  for (enum ep_part part = 0; part < EP_VALUES; ++part) {
    if (!maps_in_place(writer, image, part))
      continue;
    struct ep_span section = ep_image_section(image, part);
    void *address = section.start;
    // Set first: a failure may leave a hole, which map_blank must fill.
    writer->in_place[part] = true;
    EP_TRY(ep_os_map(&lane->file, lane->body_offset + image->parts[part].offset,
                     section.size, &address));
  }
  return EP_OK;
}

/// Adds the writer's own counts to `view`, before any thread counts there.
///
/// Threads may still be counting in the old lane, and their plain additions
/// would undo a subtraction. So if it can, this only reads that lane, keeps it
/// in view as `old`, and returns how far it has got; the caller finishes once
/// the threads have left.
static uint8_t *bring_counts(struct ep_writer *writer,
                             const struct ep_image *image, uint8_t *view,
                             uint8_t **old) {
  if (ep_writer_has_lane(writer))
    *old = ep_os_map_again(writer->body, image->body_size);
  uint8_t *copied = *old ? ep_body_new(image) : NULL;
  if (!copied) {
    ep_writer_transfer(writer, image, EP_MOVE, view);
    return NULL;
  }
  drain_sections(writer, image, view);
  ep_transfer(image,
              (struct ep_transfer){EP_COMMIT, NULL, writer->baseline, copied});
  ep_transfer(image, (struct ep_transfer){EP_COMMIT, view, *old, copied});
  return copied;
}

ep_error ep_writer_attach(struct ep_writer *writer,
                          const struct ep_image *image,
                          const struct ep_lane *lane) {
  void *view = NULL, *anchor = NULL;
  EP_TRY(ep_os_map(&lane->file, lane->body_offset, image->body_size, &view));
  uint8_t *baseline = ep_body_new(image);
  ep_error error = baseline ? ep_os_anchor(&lane->file, &anchor) : EP_NO_MEMORY;
  if (error) {
    ep_body_free(image, baseline);
    ep_body_free(image, view);
    return error;
  }

  if (!lane->fresh)
    ep_transfer(image, (struct ep_transfer){EP_COMMIT, NULL, view, baseline});
  struct ep_writer old = *writer;
  old.body = NULL;
  uint8_t *copied = NULL;
  if (writer->body && !ep_writer_is_borrowing(writer))
    copied = bring_counts(writer, image, view, &old.body);
  else
    drain_sections(writer, image, view);

  writer->baseline = baseline;
  writer->anchor = anchor;
  writer->file = lane->file.id;
  writer->pid = ep_os_pid();
  error = map_lane(writer, image, lane, view);
  if (error) // The counts so far are safe in the lane.
    map_blank(writer, image);
  if (copied) {
    uint8_t *to = writer->shared ? writer->shared : writer->body;
    ep_transfer(image, (struct ep_transfer){EP_COPY, to, old.body, copied});
    ep_transfer(image,
                (struct ep_transfer){EP_MOVE, NULL, old.body, old.baseline});
    ep_body_free(image, copied);
  }
  ep_writer_free(&old, image);
  return error;
}

ep_error ep_writer_detach(struct ep_writer *writer,
                          const struct ep_image *image) {
  if (!writer->body)
    return map_blank(writer, image);
  if (!ep_writer_has_lane(writer))
    return EP_OK;

  uint8_t *own = ep_body_new(image);
  if (!own)
    return EP_NO_MEMORY;
  ep_writer_transfer(writer, image, EP_MOVE, own);
  ep_error error = map_blank(writer, image);
  ep_transfer(image, (struct ep_transfer){EP_COPY, writer->body, own, NULL});
  ep_body_free(image, own);
  return error;
}

void ep_writer_free(struct ep_writer *writer, const struct ep_image *image) {
  release_lane(writer, image);
  ep_body_free(image, writer->body);
  writer->body = NULL;
}
