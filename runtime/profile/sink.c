#include "sink.h"

static ep_error write_file(struct ep_sink *sink, const void *bytes,
                           size_t size) {
  return ep_os_write(sink->target, sink->offset, bytes, size);
}

static ep_error write_stream(struct ep_sink *sink, const void *bytes,
                             size_t size) {
  return ep_os_send(sink->target, bytes, size);
}

static ep_error write_memory(struct ep_sink *sink, const void *bytes,
                             size_t size) {
  struct ep_span *memory = sink->target;
  if (sink->offset + size > memory->size)
    return EP_TOO_BIG;
  memcpy(memory->start + sink->offset, bytes, size);
  return EP_OK;
}

struct ep_sink ep_file_sink(struct ep_file *file, struct ep_span buffer) {
  return (struct ep_sink){write_file, file, .buffer = buffer};
}

struct ep_sink ep_stream_sink(struct ep_file *stream, struct ep_span buffer) {
  return (struct ep_sink){write_stream, stream, .buffer = buffer};
}

struct ep_sink ep_memory_sink(struct ep_span *memory) {
  return (struct ep_sink){.write = write_memory, .target = memory};
}

static void write_through(struct ep_sink *sink, const void *bytes,
                          size_t size) {
  if (size && !sink->error)
    sink->error = sink->write(sink, bytes, size);
  sink->offset += size;
}

ep_error ep_sink_flush(struct ep_sink *sink) {
  write_through(sink, sink->buffer.start, sink->buffered);
  sink->buffered = 0;
  return sink->error;
}

void ep_sink_put(struct ep_sink *sink, const void *bytes, size_t size) {
  if (size > sink->buffer.size - sink->buffered)
    ep_sink_flush(sink);
  if (!size || size > sink->buffer.size) {
    write_through(sink, bytes, size);
    return;
  }
  memcpy(sink->buffer.start + sink->buffered, bytes, size);
  sink->buffered += size;
}

void ep_sink_fill(struct ep_sink *sink, uint8_t byte, uint64_t size) {
  if (!byte && sink->zeroed && size > sink->buffer.size - sink->buffered) {
    ep_sink_flush(sink);
    sink->offset += size;
    return;
  }
  uint8_t run[256];
  memset(run, byte, ep_min(size, sizeof run));
  for (; size; size -= ep_min(size, sizeof run))
    ep_sink_put(sink, run, ep_min(size, sizeof run));
}
