// Builds a string in a fixed buffer, without stdio or the heap.

#ifndef EVERPROF_TEXT_H
#define EVERPROF_TEXT_H

#include "base.h"

#include <stdarg.h>

/// Always terminated. What does not fit is dropped, and `cut` says so.
struct ep_text {
  char *chars;
  size_t length, capacity;
  bool cut;
};

/// Starts an empty text in an array.
#define EP_TEXT(array) ep_text_in(array, sizeof(array))

EP_PRIVATE struct ep_text ep_text_in(char *buffer, size_t capacity);
EP_PRIVATE void ep_text_append(struct ep_text *text, const char *chars,
                               size_t count);
EP_PRIVATE void ep_text_add(struct ep_text *text, const char *string);
EP_PRIVATE void ep_text_decimal(struct ep_text *text, uint64_t number);
EP_PRIVATE void ep_text_hex(struct ep_text *text, const uint8_t *bytes,
                            size_t count);

/// Like printf, with only %s, %u and %%.
EP_PRIVATE EP_PRINTF(2) void ep_text_format(struct ep_text *text,
                                            const char *format, ...);
EP_PRIVATE void ep_text_vformat(struct ep_text *text, const char *format,
                                va_list arguments);

/// The length of a path's folder part, with its last separator.
EP_PRIVATE size_t ep_folder_length(const char *path);

#endif
