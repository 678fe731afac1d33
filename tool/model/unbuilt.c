#include "unbuilt.h"

#include "pruning.h"
#include "support/ctags.h"
#include "support/files.h"

bool could_be_built(const struct model *model, const char *path) {
  enum language language = language_of(path);
  // A project may have programs in the others that it does not instrument.
  bool is_in_report = language <= CXX;
  for (size_t i = 0;
       !is_in_report && language != NO_LANGUAGE && i < model->sources.count;
       ++i)
    is_in_report = language_of(model->sources.items[i].path) == language;
  return is_in_report;
}

/// One file, while it is being searched.
struct search {
  const struct source_path *file;
  const struct source *source; ///< Null if no module has code there.
  struct text code;
  /// The lines of functions that were built, or that are excluded.
  line_ranges known;
  /// Those between the directives of an `#if` that has no such line.
  line_ranges inactive;
};

static void find_known_lines(struct search *self) {
  for (size_t i = 0; self->source && i < self->source->functions.count; ++i) {
    const struct function *it = &self->source->functions.items[i];
    add_line_range(&self->known,
                   (struct line_range){it->start.line, it->last_line});
  }
  add_line_ranges(&self->known, self->file->left_out->of[EXCLUDES_ALL]);
}

static bool has_text(struct bytes line, const char *text) {
  return memmem(line.start, line.size, text, strlen(text));
}

bool may_have_lost_functions(const char *path) {
  const char *ending = strrchr(base_name(path), '.');
  struct bytes file;
  if (!ending || g_ascii_tolower(ending[1]) != 'h' ||
      map_or_copy_file(path, &file))
    return false;
  bool may = !has_text(file, "template") && !has_text(file, "(auto");
  free_mapped_or_copied(file);
  return may;
}

/// An include guard, or a test for C++, leaves out nothing that matters.
static bool is_always_true(const struct text *code, uint32_t line) {
  struct bytes text = line_of(code, line), next = {0};
  while (!next.size && ++line <= code->lines.count)
    next = trimmed(line_of(code, line));
  if (has_text(text, "__cplusplus"))
    return is_directive(text, "if");
  if (!is_directive(next, "define") ||
      !(is_directive(text, "ifndef") || has_text(text, "!defined")))
    return false;
  g_autofree char *definition = g_strndup((const char *)next.start, next.size);
  char *name = strstr(definition, "define") + strlen("define");
  name += strspn(name, " \t");
  name[strcspn(name, " \t(")] = '\0';
  return has_text(text, name);
}

static void find_inactive_lines(struct search *self) {
  EP_LIST(uint32_t) open = {0};
  for (uint32_t line = 1; line <= self->code.lines.count; ++line) {
    struct bytes text = line_of(&self->code, line);
    bool goes_on = is_directive(text, "el");
    if (open.count && (goes_on || is_directive(text, "endif"))) {
      struct line_range arm = {open.items[--open.count], line};
      if (!has_any_line(self->known, arm) &&
          !is_always_true(&self->code, arm.first))
        EP_APPEND(self->inactive, arm);
    }
    if (goes_on || is_directive(text, "if"))
      EP_APPEND(open, line);
  }
  free(open.items);
  tidy_line_ranges(&self->inactive);
}

/// Most files need no parser, since no brace follows a bracket in what is left.
static bool may_have_unbuilt(const struct search *self) {
  bool follows_bracket = false;
  for (uint32_t line = 1; line <= self->code.lines.count; ++line) {
    bool is_known = has_line(self->known, line);
    struct bytes text =
        is_known ? (struct bytes){0} : line_of(&self->code, line);
    follows_bracket &= !is_known;
    for (size_t i = 0; i < text.size; ++i) {
      if (text.start[i] == '{' && follows_bracket)
        return true;
      follows_bracket =
          text.start[i] == ')' ||
          (follows_bracket && text.start[i] != ';' && text.start[i] != '#');
    }
  }
  return false;
}

static struct search begin_search(const struct model *model,
                                  const struct source_path *file) {
  struct search self = {file, source_for(model, file),
                        .code = read_bare_code(file->path)};
  find_known_lines(&self);
  return self;
}

static void end_search(struct search *self) {
  free_text(&self->code);
  free(self->known.items);
  free(self->inactive.items);
}

/// Looks at a function's heading, which may start before its name.
static bool can_be_measured(const struct text *code, struct line_range lines) {
  static const char *const words[] = {"consteval", "__device__", "__global__",
                                      "naked", "no_profile_instrument"};
  uint32_t line = lines.first;
  for (struct bytes above; (above = trimmed(line_of(code, line - 1))).size &&
                           *above.start != '#' &&
                           !strchr(";{}", above.start[above.size - 1]);)
    --line;
  bool can = true;
  for (; line <= lines.first; ++line) {
    if (has_text(line_of(code, line), "__host__"))
      return true;
    for (size_t i = 0; i < G_N_ELEMENTS(words); ++i)
      can &= !has_text(line_of(code, line), words[i]);
  }
  return can;
}

/// As near as text can tell: a line with a word, other than `else`.
static line_ranges find_code(const struct search *self,
                             struct line_range lines) {
  line_ranges code = {0};
  for (uint32_t line = lines.first; line <= lines.last; ++line) {
    struct bytes text = line_of(&self->code, line);
    size_t letters = 0;
    for (size_t i = 0; i < text.size; ++i)
      letters += g_ascii_isalnum(text.start[i]);
    if (letters > (has_text(text, "else") ? strlen("else") : 0) &&
        !is_directive(text, "") && !has_line(self->known, line))
      add_line_range(&code, (struct line_range){line, line});
  }
  return code;
}

/// The text of a function that was built starts at its brace, or before.
static bool is_known(const struct search *self, struct line_range lines) {
  struct line_range heading = {lines.first, lines.first};
  while (heading.last < lines.last &&
         !has_text(line_of(&self->code, heading.last), "{"))
    ++heading.last;
  bool is_marked = false;
  for (uint32_t line = heading.first; line <= heading.last; ++line)
    is_marked |= take_out(self->file->left_out, line, EXCLUDES_FUNCTION) ||
                 take_out(self->file->left_out, line, EXCLUDES_ALL);
  return is_marked || has_any_line(self->known, heading) ||
         (self->source && first_line_from(self->source, lines.first) <
                              first_line_from(self->source, lines.last + 1));
}

/// All the definitions are in one file.
static void add_unbuilt(struct search *self, const struct paths *paths,
                        const struct definition *first,
                        const struct definition *end,
                        unbuilt_functions *found) {
  find_inactive_lines(self);
  bool may_be_lost = self->source && may_have_lost_functions(self->file->path);
  uint32_t done = 0;
  for (const struct definition *it = first; it < end; ++it) {
    uint32_t next =
        it + 1 < end ? it[1].first_line - 1 : (uint32_t)self->code.lines.count;
    struct line_range lines = {it->first_line, it->last_line
                                                   ? it->last_line
                                                   : MAX(next, it->first_line)};
    if (lines.last <= done || is_known(self, lines) ||
        !can_be_measured(&self->code, lines) ||
        matches_function(paths->rules.functions, it->name))
      continue;
    done = lines.last;
    EP_APPEND(*found,
              (struct unbuilt_function){
                  self->file, it->name, lines.first, find_code(self, lines),
                  has_line(self->inactive, lines.first) ? LEFT_OUT_BY_IF
                  : may_be_lost                         ? LOST_BY_COMPILER
                                                        : NOT_BUILT});
  }
}

const char *find_unbuilt(const struct model *model, const struct paths *paths,
                         source_paths files, unbuilt_functions *found) {
  struct batch batch = {0};
  for (uint32_t i = 0; i < files.count; ++i) {
    enum language language = language_of(files.items[i]->path);
    // Rust has the unused functions of a file that it builds, but for `cfg`.
    if (language == NO_LANGUAGE || files.items[i]->has_changed ||
        (language > CXX && source_for(model, files.items[i])))
      continue;
    struct search search = begin_search(model, files.items[i]);
    if (language > CXX ? !search.code.fault : may_have_unbuilt(&search))
      add_to_batch(&batch, i, language, &search.code);
    end_search(&search);
  }
  definitions all = {0};
  const char *fault = find_definitions(&batch, &all);
  for (size_t first = 0, end = 0; first < all.count; first = end) {
    while (end < all.count && all.items[end].file == all.items[first].file)
      ++end;
    struct search search =
        begin_search(model, files.items[all.items[first].file]);
    add_unbuilt(&search, paths, all.items + first, all.items + end, found);
    end_search(&search);
  }
  free(all.items);
  return fault;
}
