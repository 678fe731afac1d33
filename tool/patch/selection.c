// A change to statements touches the tests that ran them, or the code around
// them. Any other change in a function touches all that entered the function.
// A change outside functions, as to a constant or a type, could touch any test.

#include "selection.h"

#include "model/unbuilt.h"
#include "model/versions.h"
#include "patch.h"

bool add_tests_of_lines(test_set *tests, const struct source *source,
                        struct line_range lines) {
  size_t first = first_line_from(source, lines.first),
         end = first_line_from(source, lines.last + 1);
  for (size_t i = first; i < end; ++i)
    add_tests(tests, source->lines.items[i].tests);
  return first < end;
}

/// One changed source.
struct edit {
  struct selection *selection;
  const struct source *source;
  enum side measured;
  struct text texts[SIDES], code[SIDES];
};

static void doubt(struct selection *self, const char *reason) {
  self->other_doubts += self->doubt != NULL;
  self->doubt = self->doubt ? self->doubt : reason;
}

/// Whether the sides differ in nothing but comments and indentation.
static bool changes_nothing(const struct edit *self, const struct hunk *hunk) {
  g_autoptr(GString) before = g_string_new(""), after = g_string_new("");
  for (enum side side = BEFORE; side < SIDES; ++side)
    for (uint32_t i = 0; i < hunk->sides[side].count; ++i) {
      uint32_t number = hunk->sides[side].first + i;
      struct bytes line = line_of(&self->code[side], number),
                   code = trimmed(line);
      // What is inside a literal is only in the text itself.
      struct bytes text = part_of(line_of(&self->texts[side], number),
                                  (size_t)(code.start - line.start), code.size);
      if (code.size)
        g_string_append_c(g_string_append_len(side == BEFORE ? before : after,
                                              (const char *)text.start,
                                              (gssize)text.size),
                          '\n');
    }
  return g_string_equal(before, after);
}

static bool has_match(const struct text *code, struct stretch lines,
                      const char *pattern) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  bool has = false;
  for (uint32_t i = 0; !has && i < lines.count; ++i) {
    struct bytes line = line_of(code, lines.first + i);
    has = line.size && g_regex_match_full(regex, (const char *)line.start,
                                          (gssize)line.size, 0, 0, NULL, NULL);
  }
  return has;
}

/// The outermost that has all the lines, or the gap after `first` if there are
/// none; or null.
static const struct function *function_around(const struct source *source,
                                              struct stretch lines) {
  uint32_t last = lines.count ? lines.first + lines.count - 1 : lines.first + 1;
  for (size_t i = 0; i < source->functions.count; ++i) {
    const struct function *it = &source->functions.items[i];
    if (it->start.line <= lines.first && last <= it->last_line)
      return it;
  }
  return NULL;
}

/// Whether control can only fall into the lines of a hunk, and out of them.
static bool has_only_statements(const struct edit *self,
                                const struct hunk *hunk) {
  static const char jumps[] =
      "\\b(case|default|else|catch|static|thread_local)\\b|^\\s*\\w+\\s*:(?!:)";
  for (enum side side = BEFORE; side < SIDES; ++side) {
    int depth = 0;
    for (uint32_t i = 0; i < hunk->sides[side].count; ++i) {
      struct bytes line =
          line_of(&self->code[side], hunk->sides[side].first + i);
      for (size_t j = 0; j < line.size && depth >= 0; ++j)
        depth += (line.start[j] == '{') - (line.start[j] == '}');
    }
    if (depth || has_match(&self->code[side], hunk->sides[side], jumps))
      return false;
  }
  struct stretch own = hunk->sides[self->measured];
  for (uint32_t line = own.first; line < own.first + own.count; ++line)
    if (trimmed(line_of(&self->code[self->measured], line)).size &&
        first_line_from(self->source, line) ==
            first_line_from(self->source, line + 1))
      return false;
  return true;
}

/// What the compiler works out, and directives, reach beyond the function.
static bool reaches_further(const struct edit *self, const struct hunk *hunk,
                            const struct function *function) {
  enum { LINES_IN_HEADING = 3 };
  uint32_t first =
      MAX(function->start.line, LINES_IN_HEADING + 1) - LINES_IN_HEADING;
  return has_match(&self->code[self->measured],
                   (struct stretch){first, function->start.line - first + 1},
                   "\\bconst(expr|eval)\\b[^;}]*(\\{|$)") ||
         has_match(&self->code[BEFORE], hunk->sides[BEFORE], "^\\s*#") ||
         has_match(&self->code[AFTER], hunk->sides[AFTER], "^\\s*#");
}

/// A new heading may be that of another overload, or have other constants.
static bool changes_heading(const struct edit *self, const struct hunk *hunk,
                            const struct function *function) {
  struct stretch own = hunk->sides[self->measured];
  if (!own.count || own.first != function->start.line)
    return false;
  // In a function of one line, all that follows the brace is its body.
  struct bytes lines[SIDES];
  size_t heading = function->start.column;
  for (enum side side = BEFORE; side < SIDES; ++side) {
    lines[side] = line_of(&self->code[side], hunk->sides[side].first);
    struct bytes code = trimmed(lines[side]);
    if (hunk->sides[side].count != 1 || lines[side].size < heading ||
        !code.size || code.start[code.size - 1] != '}')
      return true;
    lines[side] = line_of(&self->texts[side], hunk->sides[side].first);
  }
  return memcmp(lines[BEFORE].start, lines[AFTER].start, heading) != 0;
}

static void add_hunk(const struct edit *self, const struct hunk *hunk) {
  if (changes_nothing(self, hunk))
    return;
  const struct source *source = self->source;
  struct stretch own = hunk->sides[self->measured];
  const struct function *function = function_around(source, own);
  test_set *tests = &self->selection->tests;
  if (!function || changes_heading(self, hunk, function) ||
      reaches_further(self, hunk, function)) {
    doubt(self->selection,
          g_strdup_printf("no line that ran explains the change at %s:%u",
                          source->file->name,
                          MAX(hunk->sides[AFTER].first, 1)));
  } else if (!has_only_statements(self, hunk)) {
    add_tests_of_lines(
        tests, source,
        (struct line_range){function->start.line, function->last_line});
  } else if (!own.count ||
             !add_tests_of_lines(
                 tests, source,
                 (struct line_range){own.first, own.first + own.count - 1})) {
    // The text is on only the other side. If the code before it is not a whole
    // statement, or the code after it starts a block, tests may reach it that
    // reach neither.
    size_t next = first_line_from(source, own.first + 1);
    bool is_between_statements =
        next && next < source->lines.count &&
        source->lines.items[next - 1].number + 1 >= own.first &&
        !has_match(&self->code[self->measured],
                   (struct stretch){source->lines.items[next - 1].number,
                                    own.first + 1 -
                                        source->lines.items[next - 1].number},
                   "[}:]|\\belse\\b");
    add_tests_of_lines(
        tests, source,
        is_between_statements
            ? (struct line_range){source->lines.items[next - 1].number,
                                  source->lines.items[next].number}
            : (struct line_range){function->start.line, function->last_line});
  }
}

struct subject {
  const struct model *model;
  const struct paths *paths;
};

static const struct source *source_at(const struct subject *subject,
                                      const char *path) {
  return path ? source_for(subject->model, find_source(subject->paths, path))
              : NULL;
}

static bool is_source(const char *path, const void *context) {
  const struct subject *subject = context;
  return source_at(subject, path) || could_be_built(subject->model, path);
}

/// Tests may have been run on either side of the patch. Returns false if they
/// have on neither.
static bool find_measured_side(struct edit *self, const struct subject *subject,
                               const struct change *change,
                               const char *old_text) {
  self->source = source_at(subject, path_of(change, self->measured = BEFORE));
  if (!self->source || !self->source->file->version ||
      !is_version(old_text, self->source->file->version)) {
    self->source = source_at(subject, path_of(change, self->measured = AFTER));
    if (!self->source || self->source->file->has_changed)
      return false;
  }
  return !self->source->file->has_several_versions;
}

static void add_change(struct selection *selection,
                       const struct subject *subject, struct change *change,
                       const char *name) {
  const char *texts[SIDES] = {NULL, path_of(change, AFTER)};
  struct edit self = {.selection = selection};
  if (change->is_unread || !change->names[BEFORE] || !texts[AFTER] ||
      !find_measured_side(&self, subject, change,
                          texts[BEFORE] = copy_from_base(change))) {
    doubt(selection,
          g_strdup_printf("no line that ran explains the change to %s", name));
    return;
  }
  for (enum side side = BEFORE; side < SIDES; ++side) {
    count_like_clang(change, side, texts[side]);
    self.texts[side] = read_text(texts[side]);
    self.code[side] = read_bare_code(texts[side]);
  }
  for (size_t i = 0; i < change->hunks.count; ++i)
    add_hunk(&self, &change->hunks.items[i]);
  for (enum side side = BEFORE; side < SIDES; ++side) {
    free_text(&self.texts[side]);
    free_text(&self.code[side]);
  }
}

struct selection select_tests(const struct model *model,
                              const struct paths *paths,
                              const struct base *base, patterns ignored) {
  struct selection selection = {0};
  struct subject subject = {model, paths};
  struct table seen = {0};
  changes all =
      read_changes(base, (struct change_query){is_source, &subject, true});
  EP_FOR_EACH (it, all) {
    const char *path = path_of(it, it->names[AFTER] ? AFTER : BEFORE),
               *name = name_from_root(paths, path);
    if (!matches(ignored, name) && !matches(ignored, path))
      add_change(&selection, &subject, it, name);
    const struct source_path *file = find_source(paths, path);
    if (file)
      add_hash(&seen, file->number);
  }
  // The lines of such a test may no longer be those that it runs.
  for (size_t i = 0; i < paths->changed.count; ++i)
    if (all.count && add_hash(&seen, paths->changed.items[i]->number))
      doubt(&selection,
            g_strdup_printf(
                "the tests were run on another version of %s than %s has",
                paths->changed.items[i]->name, base->ref));
  free(all.items);
  free_table(&seen);
  return selection;
}
