// Errors, memory and strings. The process is short-lived, so strings and lists
// are not freed unless there is one for each of many files.

#ifndef EVERPROF_SUPPORT_BASICS_H
#define EVERPROF_SUPPORT_BASICS_H

#include "list.h"

#include <glib.h>

#define PRINTF(at) G_GNUC_PRINTF(at, (at) + 1)

enum { EXIT_FINDINGS = 1, EXIT_USAGE = 2 };

static inline int worse(int a, int b) { return a > b ? a : b; }

/// Prints "everprof: " and one line.
PRINTF(1) void warn(const char *format, ...);

/// Like warn, for something that the result will lack. It sets `is_incomplete`.
PRINTF(1) void leave_out(const char *format, ...);
extern bool is_incomplete;

/// While it is set, those two do nothing.
extern bool is_silent;

/// Like warn, and then exits with `failure_status`. That is EXIT_USAGE, unless
/// a more important status has come first.
_Noreturn PRINTF(1) void fail(const char *format, ...);
extern int failure_status;

/// Zeros.
static inline void *allocate(size_t size) { return ep_allocate(size, 1); }

/// Like EP_SORT, for items that are often in order already.
#define SORT_IF_NEEDED(list, compare)                                          \
  sort_if_needed((list).items, (list).count, sizeof *(list).items, compare)
void sort_if_needed(void *items, size_t count, size_t size,
                    int (*compare)(const void *, const void *));

typedef EP_LIST(const char *) strings;

bool has_string(strings list, const char *string);

#define SHELL_SPECIALS " \t!\"#$&'()*;<>?[\\]^`{|}"

/// Puts a backslash before each of the `specials` in `word`.
const char *escape(const char *word, const char *specials);

/// A flag as a shell or Bazel will read it back. Fails for a line break.
const char *shell_word(const char *word);

#endif
