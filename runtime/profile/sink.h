// Buffered output to a file, a stream or memory.

#ifndef EVERPROF_SINK_H
#define EVERPROF_SINK_H

#include "../os/os.h"

struct ep_sink {
  ep_error (*write)(struct ep_sink *sink, const void *bytes, size_t size);
  void *target;
  uint64_t offset; ///< Where `write` is to put its bytes.
  bool zeroed;     ///< The target is all zeros already; long runs are skipped.
  struct ep_span buffer;
  size_t buffered;
  ep_error error; ///< The first; after it, nothing more is written.
};

EP_PRIVATE struct ep_sink ep_file_sink(struct ep_file *file,
                                       struct ep_span buffer);
EP_PRIVATE struct ep_sink ep_stream_sink(struct ep_file *stream,
                                         struct ep_span buffer);
/// Fails with EP_TOO_BIG at the end of `memory`.
EP_PRIVATE struct ep_sink ep_memory_sink(struct ep_span *memory);

EP_PRIVATE void ep_sink_put(struct ep_sink *sink, const void *bytes,
                            size_t size);
EP_PRIVATE void ep_sink_fill(struct ep_sink *sink, uint8_t byte, uint64_t size);
EP_PRIVATE ep_error ep_sink_flush(struct ep_sink *sink);

/// The next bytes, for the caller to fill; or null if the buffer has no room.
static inline uint8_t *ep_sink_take(struct ep_sink *sink, size_t size) {
  if (size > sink->buffer.size - sink->buffered)
    return NULL;
  sink->buffered += size;
  return sink->buffer.start + sink->buffered - size;
}

#endif
