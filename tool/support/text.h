// The text of a source, in the lines and columns that clang counts.

#ifndef EVERPROF_SUPPORT_TEXT_H
#define EVERPROF_SUPPORT_TEXT_H

#include "bytes.h"
#include "parallel.h"

/// No line after this is read, and a mapping that goes beyond it is refused.
#ifndef MAX_LINE
#define MAX_LINE 10000000
#endif

struct text {
  const char *fault; ///< Why it cannot be read, or null.
  struct bytes file; ///< Empty after a fault, but its start is never null.
  bool is_copy;
  EP_LIST(struct bytes) lines; ///< Without their ends.
};

struct text read_text(const char *path);
void free_text(struct text *text);

/// The same, with spaces for comments and for what is inside literals.
struct text read_bare_code(const char *path);
struct text bare_code_of(const struct text *text);

/// Empty if there is no such line.
struct bytes line_of(const struct text *text, uint32_t line);

struct bytes trimmed(struct bytes text);

/// Whether the line is a directive whose name starts so.
bool is_directive(struct bytes line, const char *name);

/// The part of a line from one column up to another, as far as it exists.
struct bytes part_of_line(const struct text *text, uint32_t line,
                          uint32_t start, uint32_t end);

/// Reads sources, and keeps them. It starts as zeros, but for its first member.
struct text_cache {
  bool wants_code;
  GHashTable *texts[MOST_WORKERS];
};

/// The result is good until this thread's next call.
const struct text *borrow_text(struct text_cache *cache, const char *path);

#endif
