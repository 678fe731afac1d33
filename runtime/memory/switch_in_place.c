// Switches a writer by mapping over its body, which thus never moves. Where a
// section owns whole pages, the lane is mapped over that too.

#include "writer.h"

static bool maps_in_place(const struct ep_writer *writer,
                          const struct ep_image *image, enum ep_part part) {
  struct ep_span section = ep_image_section(image, part);
  return !writer->shared && section.size &&
         ((uintptr_t)section.start | section.size) % image->page == 0;
}

/// Puts private memory with no counts behind the body and the sections.
static ep_error map_blank(struct ep_writer *writer,
                          const struct ep_image *image) {
  uint8_t *body = writer->view.body;
  EP_TRY(ep_os_map_zeros_over(image->body_size, body));
  ep_body_clear(image, body);
  struct ep_view lane = writer->view;
  lane.body = NULL;
  writer->view = (struct ep_view){.body = body};
  ep_view_close(&lane, image);

  for (enum ep_part part = 0; part < EP_VALUES; ++part) {
    if (!writer->in_place[part])
      continue;
    struct ep_span section = ep_image_section(image, part);
    EP_TRY(ep_os_map_zeros_over(section.size, section.start));
    if (part == EP_COUNTERS)
      ep_body_clear(image, section.start);
    writer->in_place[part] = false;
  }
  return EP_OK;
}

/// Makes `view` the writer's, at the address of its old body if it has one.
static ep_error map_lane(struct ep_writer *writer, const struct ep_image *image,
                         const struct ep_lane *lane, struct ep_view view) {
  uint8_t *body = writer->view.body;
  writer->view = view;
  writer->pid = ep_os_pid();
  if (body) {
    writer->view.body = body;
    ep_body_free(image, view.body);
    EP_TRY(
        ep_os_map_over(&lane->file, lane->body_offset, image->body_size, body));
  }

  for (enum ep_part part = 0; part < EP_VALUES; ++part) {
    if (!maps_in_place(writer, image, part))
      continue;
    struct ep_span section = ep_image_section(image, part);
    // Set first: a failure may leave a hole, which map_blank must fill.
    writer->in_place[part] = true;
    EP_TRY(ep_os_map_over(&lane->file,
                          lane->body_offset + image->parts[part].offset,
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
    *old = ep_os_map_again(writer->view.body, image->body_size);
  uint8_t *copied = *old ? ep_body_new(image) : NULL;
  if (!copied) {
    ep_writer_transfer(writer, image, EP_MOVE, to);
    return NULL;
  }
  ep_writer_drain(writer, image, to);
  ep_transfer(image, (struct ep_transfer){EP_COMMIT, NULL,
                                          writer->view.baseline, copied});
  ep_transfer(image, (struct ep_transfer){EP_COMMIT, to, *old, copied});
  return copied;
}

ep_error ep_writer_attach(struct ep_writer *writer,
                          const struct ep_image *image,
                          const struct ep_lane *lane) {
  struct ep_view view, old = writer->view;
  EP_TRY(ep_view_open(&view, image, lane));
  old.body = NULL;
  uint8_t *copied = NULL;
  if (writer->view.body && !ep_writer_is_borrowing(writer))
    copied = bring_counts(writer, image, view.body, &old.body);
  else
    ep_writer_drain(writer, image, view.body);

  ep_error error = map_lane(writer, image, lane, view);
  if (error) // The counts so far are safe in the lane.
    map_blank(writer, image);
  if (copied) {
    ep_transfer(image, (struct ep_transfer){EP_COPY, ep_writer_inbox(writer),
                                            old.body, copied});
    ep_transfer(image,
                (struct ep_transfer){EP_MOVE, NULL, old.body, old.baseline});
    ep_body_free(image, copied);
  }
  ep_view_close(&old, image);
  return error;
}

ep_error ep_writer_detach(struct ep_writer *writer,
                          const struct ep_image *image) {
  if (!writer->view.body)
    return (writer->view.body = ep_body_new(image)) ? EP_OK : EP_NO_MEMORY;
  if (!ep_writer_has_lane(writer))
    return EP_OK;

  uint8_t *own = ep_body_new(image);
  if (!own)
    return EP_NO_MEMORY;
  ep_writer_transfer(writer, image, EP_MOVE, own);
  ep_error error = map_blank(writer, image);
  ep_transfer(image,
              (struct ep_transfer){EP_COPY, writer->view.body, own, NULL});
  ep_body_free(image, own);
  return error;
}
