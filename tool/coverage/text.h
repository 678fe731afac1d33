// The text of a source, in the lines and columns that clang counts.

#ifndef EVERPROF_COVERAGE_TEXT_H
#define EVERPROF_COVERAGE_TEXT_H

#include "../binary/bytes.h"
#include "model.h"

struct text {
  const char *fault; ///< Why it cannot be read, or null.
  struct bytes file;
  LIST(struct bytes) lines; ///< Without their ends.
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
struct library {
  GHashTable *texts;
};

/// The result is good until the next call.
const struct text *borrow_text(struct library *library, const char *path);

#endif
