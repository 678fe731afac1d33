#include "basics.h"

#include "terminal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int failure_status = EXIT_USAGE;
bool is_incomplete, is_silent;

static void complain(const char *format, va_list arguments) {
  char line[16384];
  vsnprintf(line, sizeof line, format, arguments);
  make_printable(line);
  end_progress();
  fflush(stdout);
  fprintf(stderr, "everprof: %s\n", line);
}

void warn(const char *format, ...) {
  if (is_silent)
    return;
  va_list arguments;
  va_start(arguments, format);
  complain(format, arguments);
  va_end(arguments);
}

void leave_out(const char *format, ...) {
  if (is_silent)
    return;
  is_incomplete = true;
  va_list arguments;
  va_start(arguments, format);
  complain(format, arguments);
  va_end(arguments);
}

void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  complain(format, arguments);
  va_end(arguments);
  exit(failure_status);
}

void ep_out_of_memory(void) {
  fail("out of memory; raise the limit (ulimit -v), or give fewer files");
}

void sort_if_needed(void *items, size_t count, size_t size,
                    int (*compare)(const void *, const void *)) {
  for (size_t i = 1; i < count; ++i)
    if (compare((char *)items + (i - 1) * size, (char *)items + i * size) > 0) {
      qsort(items, count, size, compare);
      return;
    }
}

bool has_string(strings list, const char *string) {
  for (size_t i = 0; i < list.count; ++i)
    if (!strcmp(list.items[i], string))
      return true;
  return false;
}

const char *escape(const char *word, const char *specials) {
  char *escaped = g_strdup_printf("%s%s", word, word), *next = escaped;
  for (; *word; ++word) {
    if (strchr(specials, *word))
      *next++ = '\\';
    *next++ = *word;
  }
  *next = '\0';
  return escaped;
}

const char *shell_word(const char *word) {
  if (strchr(word, '\n'))
    fail("a path has a line break in it; rename it");
  return escape(word, SHELL_SPECIALS);
}
