#include "reader.h"

#include "base/base.h"

#include <errno.h>
#include <unistd.h>

const char *open_reader(struct reader *reader, const char *path) {
  reader->windows[0].size = reader->windows[1].size = reader->last_window = 0;
  reader->error = open_input(path, &reader->fd, &reader->status);
  reader->size = reader->error ? 0 : (uint64_t)reader->status.st_size;
  return reader->error;
}

void close_reader(struct reader *reader) { close(reader->fd); }

static bool holds(const struct window *window, uint64_t offset, size_t size) {
  return offset >= window->offset &&
         offset - window->offset + size <= window->size;
}

static void fill(struct reader *reader, struct window *window, uint64_t offset,
                 size_t least) {
  size_t size = offset < reader->size
                    ? ep_min(reader->size - offset, READER_WINDOW)
                    : 0,
         done = 0;
  while (done < size && !reader->error) {
    ssize_t count = pread(reader->fd, window->bytes + done, size - done,
                          (off_t)(offset + done));
    if (count > 0)
      done += (size_t)count;
    else
      reader->error =
          count ? strerror(errno) : "it shrank while it was being read";
  }
  window->offset = offset;
  window->size = size > least ? size : least;
  memset(window->bytes + done, 0, window->size - done);
}

const uint8_t *peek(struct reader *reader, uint64_t offset, size_t size) {
  if (!holds(&reader->windows[reader->last_window], offset, size))
    reader->last_window ^= 1;
  struct window *window = &reader->windows[reader->last_window];
  if (!holds(window, offset, size))
    fill(reader, window, offset, size);
  return window->bytes + (offset - window->offset);
}

/// A file may be a terabyte of holes.
static uint64_t skip_hole(const struct reader *reader, uint64_t from,
                          uint64_t to) {
  if (to - from <= READER_WINDOW)
    return from;
  off_t data = lseek(reader->fd, (off_t)from, SEEK_DATA);
  return data >= 0 ? ep_min((uint64_t)data, to) : errno == ENXIO ? to : from;
}

uint64_t skip_bytes(struct reader *reader, uint64_t from, uint64_t to,
                    uint8_t byte) {
  // Most runs are short, and the window may be in place already.
  for (size_t most = 256; from < to; most = READER_WINDOW) {
    size_t size = ep_min(to - from, most);
    const uint8_t *bytes = peek(reader, from, size);
    for (size_t i = 0; i < size; ++i)
      if (bytes[i] != byte)
        return from + i;
    from = byte ? from + size : skip_hole(reader, from + size, to);
  }
  return to;
}

uint64_t find_word(struct reader *reader, uint64_t from, uint64_t to,
                   uint64_t word) {
  for (size_t most = 256; from < to;
       most = ep_min(4 * most, READER_WINDOW - sizeof word)) {
    size_t starts = ep_min(to - from, most), size = starts + sizeof word - 1;
    const uint8_t *bytes = peek(reader, from, size);
    const uint8_t *found = memmem(bytes, size, &word, sizeof word);
    if (found)
      return from + (uint64_t)(found - bytes);
    from = skip_hole(reader, from + starts, to);
  }
  return to;
}
