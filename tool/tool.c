#include "tool.h"

#include "output.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int failure_status = EXIT_USAGE;

static void complain(const char *format, va_list arguments) {
  char line[16384];
  vsnprintf(line, sizeof line, format, arguments);
  make_printable(line);
  end_progress();
  fflush(stdout);
  fprintf(stderr, "everprof: %s\n", line);
}

void warn(const char *format, ...) {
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

void *check_memory(void *memory) {
  if (!memory)
    fail("out of memory; raise the limit (ulimit -v), or give fewer files");
  return memory;
}

void *allocate(size_t size) { return check_memory(calloc(size ? size : 1, 1)); }

void *make_room(void *items, size_t count, size_t size) {
  // The room is the next power of two, but at least this.
  enum { LEAST = 4 };
  bool is_full = !count || (count >= LEAST && !(count & (count - 1)));
  return is_full ? check_memory(
                       reallocarray(items, count ? 2 * count : LEAST, size))
                 : items;
}

void sort_if_needed(void *items, size_t count, size_t size,
                    int (*compare)(const void *, const void *)) {
  for (size_t i = 1; i < count; ++i)
    if (compare((char *)items + (i - 1) * size, (char *)items + i * size) > 0) {
      qsort(items, count, size, compare);
      return;
    }
}

bool starts_with(const char *string, const char *prefix) {
  return !strncmp(string, prefix, strlen(prefix));
}

bool ends_with(const char *string, const char *suffix) {
  size_t length = strlen(string), tail = strlen(suffix);
  return length >= tail && !strcmp(string + length - tail, suffix);
}

bool has_string(strings list, const char *string) {
  for (size_t i = 0; i < list.count; ++i)
    if (!strcmp(list.items[i], string))
      return true;
  return false;
}

char *format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *string;
  int length = vasprintf(&string, format, arguments);
  va_end(arguments);
  return check_memory(length < 0 ? NULL : string);
}

const char *escape(const char *word, const char *specials) {
  char *escaped = format("%s%s", word, word), *next = escaped;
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

int choose(const char *option, const char *value, const char *const *choices) {
  const char *list = "";
  for (int i = 0; choices[i]; ++i) {
    if (!strcmp(value, choices[i]))
      return i;
    list = format("%s%s%s", list,
                  !i               ? ""
                  : choices[i + 1] ? ", "
                                   : " or ",
                  choices[i]);
  }
  fail("%s cannot be '%s'; choose %s", option, value, list);
}

int next_option(int argc, char **argv, const char *letters,
                const struct option *options, const char *usage) {
  int option = getopt_long(argc, argv, letters, options, NULL);
  if (option == 'h') {
    fputs(usage, stdout);
    exit(finish_output(0));
  }
  if (option == ':')
    fail("%s needs a value; see 'everprof %s --help'", argv[optind - 1],
         argv[0]);
  if (option == '?')
    fail("unknown option '%s'; see 'everprof %s --help'",
         optopt && !starts_with(argv[optind - 1], "--") ? format("-%c", optopt)
                                                        : argv[optind - 1],
         argv[0]);
  return option < 0 ? 0 : option;
}
