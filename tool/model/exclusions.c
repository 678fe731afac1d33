#include "exclusions.h"

#include <pthread.h>

#include "support/files.h"

#define MIDDLE "_EXCL_"

bool add_pattern(patterns *all, const char *text, const char *origin) {
  struct pattern *it = allocate(sizeof *it);
  *it = (struct pattern){.text = text, .origin = origin};
  if (regcomp(&it->regex, text, REG_EXTENDED | REG_NOSUB)) {
    free(it);
    return false;
  }
  EP_APPEND(*all, it);
  return true;
}

bool matches(patterns all, const char *text) {
  bool any = false;
  for (size_t i = 0; i < all.count; ++i)
    if (!regexec(&all.items[i]->regex, text, 0, NULL, 0))
      any = all.items[i]->has_matched = true;
  return any;
}

enum verb { ONE_LINE, START, STOP, NO_EFFECT };

static const struct {
  const char *ending;
  enum exclusion exclusion;
  enum verb verb;
} kinds[] = {
    {"LINE", EXCLUDES_ALL, ONE_LINE},
    {"START", EXCLUDES_ALL, START},
    {"STOP", EXCLUDES_ALL, STOP},
    {"BR_LINE", EXCLUDES_BRANCHES, ONE_LINE},
    {"BR_START", EXCLUDES_BRANCHES, START},
    {"BR_STOP", EXCLUDES_BRANCHES, STOP},
    {"FUNCTION", EXCLUDES_FUNCTION, ONE_LINE},
    {"BR_SOURCE", EXCLUDES_WAY_IN, ONE_LINE},
    {"BR_WITHOUT_HIT", EXCLUDES_MISSED_OUTCOMES, ONE_LINE},
    // Clang has no branches for exceptions.
    {"EXCEPTION_BR_LINE", EXCLUDES_BRANCHES, NO_EFFECT},
    {"EXCEPTION_BR_START", EXCLUDES_BRANCHES, NO_EFFECT},
    {"EXCEPTION_BR_STOP", EXCLUDES_BRANCHES, NO_EFFECT},
};

struct scan {
  const char *path;
  bool is_quiet;
  struct text text, code;
  struct marker open[EXCLUDES_BRANCHES + 1];
  struct exclusions result; ///< Its ranges are in no order yet.
};

static void complain(const struct scan *scan, struct marker marker,
                     const char *fault, const char *remedy) {
  if (!scan->is_quiet)
    warn("%s:%u: %s %s, and excludes nothing; %s", shortened(scan->path),
         marker.line, marker.name, fault, remedy);
}

static void name_unmatched(const struct scan *scan, struct marker marker) {
  bool is_start = g_str_has_suffix(marker.name, "START");
  g_autofree char *fault = g_strdup_printf(
      "has no %.*s_%s it", (int)(strrchr(marker.name, '_') - marker.name),
      marker.name, is_start ? "STOP after" : "START before");
  complain(scan, marker, fault, "add one, or remove this");
}

static bool is_continued(const struct scan *scan, uint32_t line) {
  struct bytes text = trimmed(line_of(&scan->code, line));
  return text.size && text.start[text.size - 1] == '\\';
}

/// All of the definition if the line is in that of a macro.
static struct line_range lines_around(const struct scan *scan, uint32_t line) {
  struct line_range lines = {line, line};
  while (is_continued(scan, lines.first - 1))
    --lines.first;
  while (is_continued(scan, lines.last))
    ++lines.last;
  return is_directive(line_of(&scan->code, lines.first), "define")
             ? lines
             : (struct line_range){line, line};
}

/// From a function's name to its opening brace.
static struct line_range heading_from(const struct scan *scan, uint32_t line) {
  struct line_range lines = {line, line};
  for (; lines.last < scan->code.lines.count; ++lines.last) {
    struct bytes text = line_of(&scan->code, lines.last);
    if (memchr(text.start, '{', text.size) ||
        memchr(text.start, ';', text.size))
      break;
  }
  return lines;
}

static void accept(struct scan *scan, struct marker marker) {
  EP_APPEND(scan->result.markers, marker);
  EP_APPEND(scan->result.of[marker.exclusion], marker.lines);
}

/// Of two starts in a row, the first is the unmatched one: that excludes less.
static void add_marker(struct scan *scan, struct marker marker,
                       enum verb verb) {
  if (verb == ONE_LINE) {
    marker.lines = marker.exclusion == EXCLUDES_FUNCTION
                       ? heading_from(scan, marker.line)
                       : lines_around(scan, marker.line);
    accept(scan, marker);
    return;
  }
  struct marker *open = &scan->open[marker.exclusion];
  if (verb == START) {
    if (open->line)
      name_unmatched(scan, *open);
    *open = marker;
  } else if (open->line) {
    open->lines =
        (struct line_range){open->line, MAX(open->line, marker.line - 1)};
    accept(scan, *open);
    open->line = 0;
  } else {
    name_unmatched(scan, marker);
  }
}

static void read_marker(struct scan *scan, const GMatchInfo *match,
                        uint32_t line) {
  g_autofree char *name = g_match_info_fetch(match, 1);
  g_autofree char *ending = g_match_info_fetch(match, 2);
  g_autofree char *missed = g_match_info_fetch(match, 3);
  struct marker marker = {g_intern_string(name), line,
                          .most_missed =
                              missed ? (uint32_t)strtoul(missed, NULL, 10) : 0};
  size_t i = 0;
  while (i < G_N_ELEMENTS(kinds) && strcmp(kinds[i].ending, ending) != 0)
    ++i;
  if (i == G_N_ELEMENTS(kinds)) {
    complain(scan, marker, "is no marker that everprof knows", "correct it");
    return;
  }
  marker.exclusion = kinds[i].exclusion;
  if (marker.exclusion == EXCLUDES_MISSED_OUTCOMES && !marker.most_missed)
    complain(scan, marker, "has no number", "add one, as in ': 1/4'");
  else if (kinds[i].verb != NO_EFFECT)
    add_marker(scan, marker, kinds[i].verb);
}

static void read_markers(struct scan *scan) {
  static GRegex *regex;
  if (!regex)
    regex = g_regex_new("\\b([GL]COVR?" MIDDLE "(\\w+))(?::\\s*(\\d+))?",
                        G_REGEX_RAW, 0, NULL);
  for (uint32_t line = 1; line <= scan->text.lines.count; ++line) {
    struct bytes text = line_of(&scan->text, line);
    if (!memmem(text.start, text.size, MIDDLE, strlen(MIDDLE)))
      continue;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(regex, (const char *)text.start, (gssize)text.size, 0, 0,
                       &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL))
      read_marker(scan, match, line);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(scan->open); ++i)
    if (scan->open[i].line)
      name_unmatched(scan, scan->open[i]);
}

static void match_lines(struct scan *scan,
                        const struct exclusion_rules *rules) {
  for (uint32_t line = 1; line <= scan->text.lines.count; ++line) {
    char *text = text_of(line_of(&scan->text, line));
    if (matches(rules->lines, text))
      EP_APPEND(scan->result.of[MATCHES_LINE], (struct line_range){line, line});
    if (matches(rules->branches, text))
      EP_APPEND(scan->result.of[MATCHES_BRANCHES],
                (struct line_range){line, line});
    free(text);
  }
}

static int by_line(const void *left, const void *right) {
  return EP_COMPARE(((const struct marker *)left)->line,
                    ((const struct marker *)right)->line);
}

struct exclusions find_exclusions(const char *path, struct bytes file,
                                  const struct exclusion_rules *rules) {
  bool has_markers = memmem(file.start, file.size, MIDDLE, strlen(MIDDLE));
  bool has_patterns = rules->lines.count || rules->branches.count;
  struct scan scan = {.path = path,
                      .is_quiet = rules->is_quiet || rules->ignores_markers};
  if (!has_markers && !has_patterns)
    return scan.result;
  scan.text = read_text(path);
  if (has_markers) {
    scan.code = read_bare_code(path);
    read_markers(&scan);
    free_text(&scan.code);
  }
  if (has_patterns)
    match_lines(&scan, rules);
  free_text(&scan.text);
  EP_SORT(scan.result.markers, by_line);
  for (enum exclusion it = 0; it < EXCLUSIONS; ++it)
    tidy_line_ranges(&scan.result.of[it]);
  return scan.result;
}

void put_in_force(struct left_out *self, const struct exclusions *exclusions,
                  bool ignores_markers) {
  for (enum exclusion it = ignores_markers ? MATCHES_LINE : 0; it < EXCLUSIONS;
       ++it)
    add_line_ranges(&self->of[it == MATCHES_LINE       ? EXCLUDES_ALL
                              : it == MATCHES_BRANCHES ? EXCLUDES_BRANCHES
                                                       : it],
                    exclusions->of[it]);
}

bool is_left_out(const struct left_out *self, uint32_t line,
                 enum exclusion what) {
  return has_line(self->of[what], line) ||
         (what == EXCLUDES_BRANCHES && has_line(self->of[EXCLUDES_ALL], line));
}

static uint64_t use_of(uint32_t line, enum exclusion what) {
  return (uint64_t)line * EXCLUSIONS + what;
}

bool take_out(struct left_out *self, uint32_t line, enum exclusion what) {
  if (!is_left_out(self, line, what))
    return false;
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  add_hash(&self->used, use_of(line, what));
  if (what == EXCLUDES_BRANCHES)
    add_hash(&self->used, use_of(line, EXCLUDES_ALL));
  pthread_mutex_unlock(&lock);
  return true;
}

bool has_been_used(const struct left_out *self, const struct marker *marker) {
  for (uint32_t it = marker->lines.first; it <= marker->lines.last; ++it)
    if (find_index(self->used, use_of(it, marker->exclusion)) != NOT_FOUND)
      return true;
  return false;
}
