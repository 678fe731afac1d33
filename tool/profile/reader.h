// Reads a profile file in a fixed amount of memory, whatever it claims to hold
// and whoever is writing to it.

#ifndef EVERPROF_READER_H
#define EVERPROF_READER_H

#include "support/files.h"

#include <stdint.h>

enum { READER_WINDOW = 1 << 16 };

struct reader {
  int fd;
  struct stat status;
  uint64_t size;
  const char *error; ///< Of the first read that has failed.
  /// Two, so that records and what they point to can be read side by side.
  struct window {
    uint64_t offset, size;
    uint8_t bytes[READER_WINDOW];
  } windows[2];
  unsigned last_window;
};

/// Returns null, or why it cannot.
const char *open_reader(struct reader *reader, const char *path);
void close_reader(struct reader *reader);

/// At most READER_WINDOW bytes, which stay valid through one more call. What is
/// past the end of the file, or cannot be read, is zeros.
const uint8_t *peek(struct reader *reader, uint64_t offset, size_t size);

/// The first offset in [from, to) with a byte other than `byte`, or else `to`.
uint64_t skip_bytes(struct reader *reader, uint64_t from, uint64_t to,
                    uint8_t byte);

/// The first offset in [from, to) at which the 8 bytes start, or else `to`.
/// Neither end of them may be zero.
uint64_t find_word(struct reader *reader, uint64_t from, uint64_t to,
                   uint64_t word);

#endif
