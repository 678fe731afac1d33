// The text of a source, in the lines and columns that clang counts.

#ifndef EVERPROF_SUPPORT_TEXT_H
#define EVERPROF_SUPPORT_TEXT_H

#include "bytes.h"

/// No line after this is read, and a mapping that goes beyond it is refused.
#ifndef MAX_LINE
#define MAX_LINE 10000000
#endif

struct text {
  const char *fault; ///< Why it cannot be read, or null.
  struct bytes file;
  EP_LIST(struct bytes) lines; ///< Without their ends.
};

struct text read_text(const char *path);
void free_text(struct text *text);

/// A SHA-256 of the lines, whatever ends them, and without a byte-order mark;
/// or null if the file cannot be read.
const char *digest_text(const char *path);

/// The part of a line from one column up to another, as far as it exists.
struct bytes part_of_line(const struct text *text, uint32_t line,
                          uint32_t start, uint32_t end);

/// Reads other sources when a page quotes from their macros, and keeps them.
/// It starts as zeros.
struct text_cache {
  GHashTable *texts;
};

/// The result is good until the next call.
const struct text *borrow_text(struct text_cache *cache, const char *path);

#endif
