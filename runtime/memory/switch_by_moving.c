// Switches a writer to a body at another address, for want of a way to replace
// memory that is in use. The caller then points code at the new body.
//
// A function that is running has the old address, and no one can tell when it
// will return. So every former body stays mapped, its lane stays claimed, and
// ep_writer_gather collects from it. There is at most one for each file, and
// one in private memory: a writer that comes back takes up its old one.

#include "writer.h"

/// Null `file` asks for the one in private memory.
static struct ep_former *find_former(const struct ep_writer *writer,
                                     const struct ep_file_id *file) {
  struct ep_former *it = writer->formers;
  while (it && !(it->view.anchor ? file && ep_same_file(it->view.file, *file)
                                 : !file))
    it = it->next;
  return it;
}

/// Makes `former`'s view the writer's, and the other way round.
static ep_error exchange(struct ep_writer *writer, const struct ep_image *image,
                         struct ep_former *former) {
  struct ep_view old = writer->view, next = former->view;
  if (!old.baseline && !(old.baseline = ep_body_new(image)))
    return EP_NO_MEMORY;
  if (!next.anchor && next.baseline) {
    // What has been gathered from private memory is still in it.
    ep_writer_gather(writer, image);
    ep_transfer(image, (struct ep_transfer){EP_MOVE, NULL, next.body, NULL});
    former->view.baseline = NULL;
    ep_body_free(image, next.baseline);
    next.baseline = NULL;
  }
  former->view = old;
  writer->view = next;
  return EP_OK;
}

/// Keeps or closes `view`.
static ep_error move_into(struct ep_writer *writer,
                          const struct ep_image *image, struct ep_view view) {
  writer->pid = ep_os_pid();
  if (!writer->view.body) {
    writer->view = view;
    return EP_OK;
  }
  struct ep_former *former = ep_os_allocate(sizeof *former);
  ep_error error = EP_NO_MEMORY;
  if (former) {
    *former = (struct ep_former){view, writer->formers};
    error = exchange(writer, image, former);
  }
  if (error) {
    ep_view_close(&view, image);
    ep_os_free(former, sizeof *former);
    return error;
  }
  writer->formers = former;
  return EP_OK;
}

ep_error ep_writer_attach(struct ep_writer *writer,
                          const struct ep_image *image,
                          const struct ep_lane *lane) {
  if (ep_writer_has_lane(writer) &&
      ep_same_file(writer->view.file, lane->file.id))
    return EP_OK;
  struct ep_former *former = find_former(writer, &lane->file.id);
  if (former)
    return exchange(writer, image, former);
  struct ep_view view;
  EP_TRY(ep_view_open(&view, image, lane));
  return move_into(writer, image, view);
}

ep_error ep_writer_detach(struct ep_writer *writer,
                          const struct ep_image *image) {
  if (writer->view.body && !ep_writer_has_lane(writer))
    return EP_OK;
  struct ep_former *former = find_former(writer, NULL);
  if (former)
    return exchange(writer, image, former);
  struct ep_view view = {.body = ep_body_new(image)};
  return view.body ? move_into(writer, image, view) : EP_NO_MEMORY;
}
