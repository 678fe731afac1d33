#include "filters.h"

#include <stdio.h>

struct syntax {
  const char *everything, *nothing, *separator;
  /// What goes before a name, after a whole one, and after the start of one.
  const char *before, *after, *after_start;
  const char *escaped;   ///< These need a backslash.
  const char *forbidden; ///< A name is cut short at any of these.
  size_t most_bytes;
};

/// Linux allows 128 KiB in an argument, and ctest 32 KiB in a compiled
/// expression.
enum { ARGUMENT_BYTES = 100000, EXPRESSION_BYTES = 6000 };

static const struct syntax syntaxes[] = {
    [FILTER_CTEST] = {".", "^$", "|", "^", "$", "", "^$.[]()|?+*\\", "",
                      EXPRESSION_BYTES},
    [FILTER_GTEST] = {"*", "-*", ":", "", "", "*", "", ":-", ARGUMENT_BYTES},
    [FILTER_CATCH2] = {"~[.]", "~*", ",", "", "", "*", ",[]\"~\\", "*",
                       ARGUMENT_BYTES},
    [FILTER_DOCTEST] = {"*", "(no test)", ",", "", "", "*", ",", "\\",
                        ARGUMENT_BYTES},
    // These are arguments, one to a line.
    [FILTER_PYTEST] = {.everything = "--"},
};

/// With no more than `length` bytes of each name.
static GString *make_filter(const struct syntax *syntax, strings names,
                            size_t length) {
  GString *text = g_string_new("");
  g_autofree char *last = NULL;
  for (size_t i = 0; i < names.count; ++i) {
    const char *name = names.items[i];
    size_t size = MIN(length, strcspn(name, syntax->forbidden));
    while (size && (name[size] & 0xc0) == 0x80) // Within a character.
      --size;
    if (!size)
      return g_string_assign(text, syntax->everything);
    if (last && g_str_has_prefix(name, last))
      continue;
    g_autofree char *start = g_strndup(name, size),
                    *escaped = (char *)escape(start, syntax->escaped);
    g_string_append_printf(text, "%s%s%s%s", text->len ? syntax->separator : "",
                           syntax->before, escaped,
                           name[size] ? syntax->after_start : syntax->after);
    g_free(last);
    last = name[size] ? g_steal_pointer(&start) : NULL;
  }
  return text;
}

void print_filter(enum filter filter, strings names) {
  if (filter == FILTER_NAMES || filter == FILTER_PYTEST) {
    for (size_t i = 0; i < names.count; ++i)
      if (filter == FILTER_NAMES || strstr(names.items[i], "::"))
        puts(names.items[i]);
    return;
  }
  // One that is too long takes in more tests, by shorter starts of their names.
  const struct syntax *syntax = &syntaxes[filter];
  GString *text = make_filter(syntax, names, SIZE_MAX);
  for (size_t length = 128; text->len > syntax->most_bytes; --length) {
    g_string_free(text, true);
    text = make_filter(syntax, names, length);
  }
  puts(names.count ? text->str : syntax->nothing);
  g_string_free(text, true);
}

void print_open_filter(enum filter filter) {
  puts(syntaxes[filter].everything);
}
