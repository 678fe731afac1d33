#include "writer.h"

intptr_t ep_writer_bias(const struct ep_writer *writer,
                        const struct ep_image *image, enum ep_part part) {
  if (writer->in_place[part] || !image->parts[part].size)
    return 0;
  return (intptr_t)((uintptr_t)writer->view.body + image->parts[part].offset -
                    (uintptr_t)ep_image_section(image, part).start);
}

void ep_writer_drain(const struct ep_writer *writer,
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
  ep_writer_drain(writer, image, writer->view.body);
  for (struct ep_former *it = writer->formers; it; it = it->next) {
    // Private memory is only read: a thread's plain addition could undo a
    // subtraction, and the counts would then be gathered twice.
    enum ep_transfer_mode mode = it->view.anchor ? EP_MOVE : EP_COMMIT;
    ep_transfer(image, (struct ep_transfer){mode, ep_writer_inbox(writer),
                                            it->view.body, it->view.baseline});
  }
}

void ep_writer_transfer(struct ep_writer *writer, const struct ep_image *image,
                        enum ep_transfer_mode mode, uint8_t *to) {
  ep_writer_gather(writer, image);
  if (!ep_writer_is_borrowing(writer))
    ep_transfer(image, (struct ep_transfer){mode, to, writer->view.body,
                                            writer->view.baseline});
}

ep_error ep_writer_sync(const struct ep_writer *writer,
                        const struct ep_image *image) {
  for (struct ep_former *it = writer->formers; it; it = it->next)
    if (it->view.anchor)
      EP_TRY(ep_os_sync_mapping(it->view.body, image->body_size));
  return ep_writer_has_lane(writer)
             ? ep_os_sync_mapping(writer->view.body, image->body_size)
             : EP_OK;
}

void ep_writer_forget(struct ep_writer *writer, const struct ep_image *image) {
  ep_writer_drain(writer, image, NULL);
  if (!ep_writer_has_lane(writer))
    ep_writer_transfer(writer, image, EP_MOVE, NULL);
}

ep_error ep_view_open(struct ep_view *view, const struct ep_image *image,
                      const struct ep_lane *lane) {
  void *body;
  EP_TRY(ep_os_map(&lane->file, lane->body_offset, image->body_size, &body));
  *view = (struct ep_view){body, ep_body_new(image), NULL, lane->file.id};
  ep_error error =
      view->baseline ? ep_os_anchor(&lane->file, &view->anchor) : EP_NO_MEMORY;
  if (error)
    ep_view_close(view, image);
  else if (!lane->fresh)
    ep_transfer(image, (struct ep_transfer){EP_COMMIT, NULL, view->body,
                                            view->baseline});
  return error;
}

void ep_view_close(struct ep_view *view, const struct ep_image *image) {
  ep_body_free(image, view->body);
  ep_body_free(image, view->baseline);
  ep_os_drop_anchor(view->anchor);
  *view = (struct ep_view){0};
}

void ep_writer_free(struct ep_writer *writer, const struct ep_image *image) {
  ep_view_close(&writer->view, image);
  while (writer->formers) {
    struct ep_former *former = writer->formers;
    writer->formers = former->next;
    ep_view_close(&former->view, image);
    ep_os_free(former, sizeof *former);
  }
}
