#include "source_text.h"

#include "list.h"

#include <ctype.h>
#include <zlib.h>

static bool ends_line(char c) { return c == '\n' || c == '\r'; }

static void blank(char *from, const char *end) {
  for (; from < end; ++from)
    if (!ends_line(*from))
      *from = ' ';
}

/// Past the first `text` from `at` on, or else `end`.
static char *skip_past(char *at, char *end, const char *text, size_t length) {
  char *found = memmem(at, (size_t)(end - at), text, length);
  return found ? found + length : end;
}

/// The first `stop` or line end that has no backslash before it.
static char *find_unescaped(char *at, const char *end, char stop) {
  for (; at < end && *at != stop && !ends_line(*at); ++at)
    if (*at == '\\' && end - at > 1)
      at += end - at > 2 && at[1] == '\r' && at[2] == '\n' ? 2 : 1;
  return at;
}

/// The closing quote of the literal that `quote` opens, or null if it is none.
/// An apostrophe may also separate digits, or start a lifetime.
static char *find_closing_quote(const char *text, char *quote, char *end) {
  enum { LONGEST_DELIMITER = 16, LONGEST_CHARACTER = 12 };
  char *inside = quote + 1;
  size_t rest = (size_t)(end - inside);
  char *bracket =
      *quote == '"' && quote > text && quote[-1] == 'R'
          ? memchr(inside, '(',
                   rest > LONGEST_DELIMITER ? LONGEST_DELIMITER + 1 : rest)
          : NULL;
  if (bracket) {
    char ending[LONGEST_DELIMITER + 2] = ")";
    size_t length = (size_t)(bracket - inside);
    memcpy(ending + 1, inside, length);
    ending[length + 1] = '"';
    return skip_past(bracket, end, ending, length + 2) - 1;
  }
  if (*quote == '\'' && quote > text && isxdigit((unsigned char)quote[-1]))
    return NULL;
  if (*quote == '\'' && rest > LONGEST_CHARACTER)
    end = inside + LONGEST_CHARACTER;
  char *closing = find_unescaped(inside, end, *quote);
  return closing < end && *closing == *quote ? closing : NULL;
}

void ep_blank_comments(char *text, size_t size, bool and_literals) {
  for (char *at = text, *end = text + size, *next; at < end; at = next) {
    next = at + 1;
    if (*at == '/' && next < end && (*next == '/' || *next == '*')) {
      next = *next == '/' ? find_unescaped(next, end, '\n')
                          : skip_past(next + 1, end, "*/", 2);
      blank(at, next);
    } else if (*at == '"' || *at == '\'') {
      char *closing = find_closing_quote(text, at, end);
      if (closing && and_literals)
        blank(next, closing);
      next = closing ? closing + 1 : next;
    }
  }
}

static const char *without_mark(const char *text, size_t *size) {
  static const char mark[] = "\xef\xbb\xbf";
  size_t length = sizeof mark - 1;
  if (*size < length || memcmp(text, mark, length) != 0)
    return text;
  *size -= length;
  return text + length;
}

/// A copy whose lines end in a line feed, and the last in nothing.
static char *copy_lines(const char *text, size_t *size) {
  char *copy = ep_allocate(*size, 1);
  size_t length = 0;
  for (size_t i = 0; i < *size; ++i)
    if (text[i] != '\r' || i + 1 == *size || text[i + 1] != '\n')
      copy[length++] = (char)(text[i] == '\r' ? '\n' : text[i]);
  *size = length - (length && copy[length - 1] == '\n');
  return copy;
}

static uint64_t digest(const char *bytes, size_t size) {
  return (uint64_t)crc32_z(0, (const Bytef *)bytes, size) << 32 |
         (uint32_t)(size << 1 | 1);
}

uint64_t ep_exact_digest(const char *text, size_t size) {
  text = without_mark(text, &size);
  if (!size || !memchr(text, '\r', size))
    return digest(text, size - (size && text[size - 1] == '\n'));
  char *copy = copy_lines(text, &size);
  uint64_t result = digest(copy, size);
  free(copy);
  return result;
}

uint64_t ep_loose_digest(const char *text, size_t size) {
  text = without_mark(text, &size);
  char *copy = copy_lines(text, &size);
  ep_blank_comments(copy, size, false);
  size_t length = 0;
  for (size_t i = 0; i < size; ++i)
    if (copy[i] != ' ' && copy[i] != '\t')
      copy[length++] = copy[i];
  while (length && copy[length - 1] == '\n')
    --length;
  uint64_t result = digest(copy, length);
  free(copy);
  return result;
}
