// Reads parts of a file in memory, whose offsets and sizes may be anything.

#ifndef EVERPROF_SUPPORT_BYTES_H
#define EVERPROF_SUPPORT_BYTES_H

#include "basics.h"

#include "base/base.h"
#include "leb128.h"

struct bytes {
  const uint8_t *start;
  size_t size;
};

/// Whether `size` bytes at `offset` lie within `total`.
static inline bool fits(uint64_t offset, uint64_t size, uint64_t total) {
  return offset <= total && size <= total - offset;
}

/// Copies a structure out of the file, or fails.
#define READ(file, offset, to) read_bytes(file, offset, to, sizeof *(to))

static inline bool read_bytes(struct bytes file, uint64_t offset, void *to,
                              size_t size) {
  return file.start && fits(offset, size, file.size) &&
         memcpy(to, file.start + offset, size);
}

/// Its start is null if it does not fit.
static inline struct bytes part_of(struct bytes file, uint64_t offset,
                                   uint64_t size) {
  return file.start && fits(offset, size, file.size)
             ? (struct bytes){file.start + offset, size}
             : (struct bytes){0};
}

/// Null unless it has a terminator within 64 KiB.
static inline const char *string_at(struct bytes file, uint64_t offset) {
  return offset < file.size && memchr(file.start + offset, 0,
                                      ep_min(file.size - offset, 1 << 16))
             ? (const char *)file.start + offset
             : NULL;
}

/// A copy with a terminator, which the caller frees.
static inline char *text_of(struct bytes bytes) {
  char *text = allocate(bytes.size + 1);
  return bytes.size ? memcpy(text, bytes.start, bytes.size) : text;
}

/// Takes `size` bytes from the front of `rest`. The result's start is null if
/// there are not so many.
static inline struct bytes take_bytes(struct bytes *rest, uint64_t size) {
  struct bytes taken = part_of(*rest, 0, size);
  *rest = part_of(*rest, size, rest->size - size);
  return taken;
}

/// Takes an unsigned LEB128. Returns UINT64_MAX if there is none.
static inline uint64_t take_number(struct bytes *rest) {
  if (!rest->start)
    return UINT64_MAX;
  const uint8_t *end = rest->start + rest->size;
  uint64_t number = ep_read_leb128(&rest->start, end);
  rest->size = (size_t)(end - rest->start);
  return number;
}

#endif
