#include "append.h"

static ep_error write_headless(struct ep_sink *sink, const void *bytes,
                               size_t size) {
  struct ep_appending *self = (struct ep_appending *)sink;
  size_t kept = 0;
  if (sink->offset < sizeof self->head) {
    kept = ep_min(size, sizeof self->head - sink->offset);
    memcpy(self->head + sink->offset, bytes, kept);
  }
  return ep_os_write(sink->target, self->start + sink->offset + kept,
                     (const uint8_t *)bytes + kept, size - kept);
}

ep_error ep_append_begin(struct ep_appending *self, struct ep_file *file,
                         struct ep_span buffer) {
  self->sink =
      (struct ep_sink){write_headless, file, .zeroed = true, .buffer = buffer};
  if (self->is_visible && self->length > EP_PLACEHOLDER_MAX_LENGTH)
    return EP_FOREIGN;
  // Zeros must not be the first thing in a file.
  if (self->is_visible && !self->start)
    EP_TRY(ep_placeholder_write(file, 0, self->version, EP_PLACEHOLDER_SIZE));
  uint64_t reserved = self->has_holes ? EP_PLACEHOLDER_SIZE : self->length;
  EP_TRY(ep_os_reserve(file, self->start + self->length - reserved, reserved));
  return self->is_visible ? ep_placeholder_write(file, self->start,
                                                 self->version, self->length)
                          : EP_OK;
}

ep_error ep_append_finish(struct ep_appending *self) {
  const struct ep_file *file = self->sink.target;
  EP_TRY(ep_sink_flush(&self->sink));
  EP_ASSERT(self->sink.offset <= self->length);
  // The head must not arrive before the rest. If the file cannot be flushed,
  // the program hears of that when it asks for a write.
  ep_os_settle(file);
  EP_TRY(ep_os_write(file, self->start, self->head, sizeof self->head));
  ep_os_settle(file);
  return EP_OK;
}
