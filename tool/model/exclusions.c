#include "markers.h"

#include "list.h"
#include "support/files.h"
#include "support/text.h"

#define MIDDLE "_EXCL_"

enum verb { ONE_LINE, START, STOP, VERBS };

struct marker {
  const char *tool;
  enum exclusion exclusion;
  enum verb verb;
  uint32_t line; ///< 0 if this is no marker.
};

struct scan {
  const char *path;
  bool is_quiet;
  struct marker open[EXCLUSIONS];
  line_ranges found[EXCLUSIONS]; ///< In no order.
};

static const char *const verbs[VERBS] = {"LINE", "START", "STOP"};

static bool is_in_word(uint8_t byte) {
  return g_ascii_isalnum(byte) || byte == '_';
}

/// Takes the text from the front of `word`, if it is there.
static bool take_text(struct bytes *word, const char *text) {
  size_t size = strlen(text);
  return word->size >= size && !memcmp(word->start, text, size) &&
         take_bytes(word, size).start;
}

static struct marker parse_marker(struct bytes word, uint32_t line) {
  struct marker it = {take_text(&word, "LCOV")    ? "LCOV"
                      : take_text(&word, "GCOVR") ? "GCOVR"
                                                  : NULL,
                      .line = 0};
  if (!it.tool || !take_text(&word, MIDDLE))
    return it;
  it.exclusion = take_text(&word, "BR_") ? EXCLUDES_BRANCHES : EXCLUDES_ALL;
  while (it.verb < VERBS && !take_text(&word, verbs[it.verb]))
    ++it.verb;
  it.line = it.verb < VERBS && !word.size ? line : 0;
  return it;
}

static const char *spell(struct marker marker, enum verb verb) {
  return g_strdup_printf("%s" MIDDLE "%s%s", marker.tool,
                         marker.exclusion == EXCLUDES_BRANCHES ? "BR_" : "",
                         verbs[verb]);
}

static void name_unmatched(const struct scan *scan, struct marker marker) {
  if (!scan->is_quiet)
    warn("%s:%u: %s has no %s %s it, and excludes nothing; add one, or remove "
         "this",
         shortened(scan->path), marker.line, spell(marker, marker.verb),
         spell(marker, marker.verb == START ? STOP : START),
         marker.verb == START ? "after" : "before");
}

/// Of two starts in a row, the first is the unmatched one: that excludes less.
static void add_marker(struct scan *scan, struct marker marker) {
  struct marker *open = &scan->open[marker.exclusion];
  line_ranges *found = &scan->found[marker.exclusion];
  if (marker.verb == ONE_LINE) {
    EP_APPEND(*found, (struct line_range){marker.line, marker.line});
  } else if (marker.verb == START) {
    if (open->line)
      name_unmatched(scan, *open);
    *open = marker;
  } else if (open->line) {
    EP_APPEND(*found, (struct line_range){open->line,
                                          MAX(open->line, marker.line - 1)});
    open->line = 0;
  } else {
    name_unmatched(scan, marker);
  }
}

static void scan_line(struct scan *scan, struct bytes text, uint32_t line) {
  for (size_t start = 0, end = 0; start < text.size; start = ++end) {
    while (end < text.size && is_in_word(text.start[end]))
      ++end;
    struct marker marker =
        parse_marker(part_of(text, start, end - start), line);
    if (marker.line)
      add_marker(scan, marker);
  }
}

static bool may_have_markers(const char *path) {
  struct bytes file;
  if (map_file(path, &file))
    return false;
  bool may = memmem(file.start, file.size, MIDDLE, strlen(MIDDLE));
  unmap_file(file);
  return may;
}

static int by_first(const void *left, const void *right) {
  return EP_COMPARE(((const struct line_range *)left)->first,
                    ((const struct line_range *)right)->first);
}

struct exclusions read_markers(const char *path, bool is_quiet) {
  struct exclusions exclusions = {0};
  if (!may_have_markers(path))
    return exclusions;
  struct scan scan = {.path = path, .is_quiet = is_quiet};
  struct text text = read_text(path);
  for (size_t i = 0; i < text.lines.count; ++i)
    scan_line(&scan, text.lines.items[i], (uint32_t)i + 1);
  free_text(&text);

  for (enum exclusion it = 0; it < EXCLUSIONS; ++it) {
    if (scan.open[it].line)
      name_unmatched(&scan, scan.open[it]);
    EP_SORT(scan.found[it], by_first);
    for (size_t i = 0; i < scan.found[it].count; ++i)
      add_line_range(&exclusions.of[it], scan.found[it].items[i]);
    free(scan.found[it].items);
  }
  return exclusions;
}
