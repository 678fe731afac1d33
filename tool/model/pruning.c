#include "pruning.h"

#include "conditions.h"
#include "decisions.h"
#include "instantiation.h"

static void remove_outcome(struct region *branch, int side) {
  branch->outcomes.is_possible[side] = false;
}

/// The use of the macro that one of a function's files stands for, or null.
static const struct region *use_of(const struct instantiation *function,
                                   uint32_t file) {
  uint32_t use = function->files.items[file].expansion;
  return use == EP_NONE ? NULL : &function->regions.items[use];
}

/// Clang gives what is in a system header's macro no text, but only the
/// position of the macro's name.
static bool is_in_foreign_macro(const struct instantiation *function,
                                uint32_t file, struct range range) {
  bool is = !ep_is_before(range.start, range.end);
  for (const struct region *use; !is && (use = use_of(function, file));
       file = use->file)
    is = !function->files.items[file].source->is_wanted;
  return is;
}

/// Whether the user's own text makes a condition of the macro, as in
/// `if (isdigit(c))`, or gives it an argument that may be where the branch is.
static bool is_users(struct text_cache *texts,
                     const struct instantiation *function, uint32_t file,
                     struct range range) {
  bool may_be_argument = true;
  for (;;) {
    const struct source_path *source = function->files.items[file].source;
    const struct text *code = borrow_text(texts, source->path);
    if (!source->is_wanted)
      may_be_argument &= code->fault || is_one_word(code, range) ||
                         range.start.column == range.end.column;
    else if (code->fault || source->has_old_counts ||
             is_used_as_condition(code, range.start) ||
             (may_be_argument && has_branch_in_arguments(code, range.start)))
      return true;
    const struct region *use = use_of(function, file);
    if (!use)
      return file; // Clang has lost the use.
    file = use->file;
    range = use->range;
  }
}

static bool is_foreign(struct text_cache *texts,
                       const struct instantiation *function, uint32_t file,
                       struct range range) {
  return is_in_foreign_macro(function, file, range) &&
         !is_users(texts, function, file, range);
}

void drop_foreign_branches(instantiations list) {
  static struct text_cache texts = {.wants_code = true};
  for (size_t i = 0; i < list.count; ++i) {
    struct instantiation *function = list.items[i];
    const struct source_path *own = function->files.items->source;
    if (!own->is_wanted || g_str_has_suffix(own->path, ".rs"))
      continue;
    for (size_t j = 0; j < function->regions.count; ++j) {
      struct region *it = &function->regions.items[j];
      if (it->kind >= EP_BRANCH && has_outcome(&it->outcomes) &&
          is_foreign(&texts, function, it->file, it->range))
        it->outcomes = (struct outcomes){0};
    }
    size_t kept = 0, count = function->decisions.count;
    for (size_t j = 0; j < count; ++j) {
      struct decision *it = &function->decisions.items[j];
      if (is_foreign(&texts, function, it->file, it->range))
        free_decision(it);
      else
        function->decisions.items[kept++] = *it;
    }
    function->decisions.count = kept;
    if (kept < count)
      function->key = key_of(function);
  }
}

bool matches_function(patterns all, const char *name) {
  g_autofree char *without_parameters = g_strndup(name, strcspn(name, "("));
  return matches(all, name) || matches(all, without_parameters);
}

void exclude_functions(instantiations list, patterns all, strings names) {
  for (size_t i = 0; i < list.count; ++i) {
    const struct instantiation *it = list.items[i];
    const struct source_path *source = it->files.items->source;
    uint32_t first = it->regions.items->range.start.line;
    if (source->is_wanted &&
        (take_out(source->left_out, first, EXCLUDES_FUNCTION) ||
         (names.count && matches_function(all, names.items[i]))))
      add_line_ranges(
          &source->left_out->of[EXCLUDES_ALL],
          (line_ranges){&(struct line_range){first, last_line_of(it)},
                        .count = 1});
  }
}

static bool is_code(const struct instantiation *function,
                    const struct region *region) {
  return region->kind == EP_CODE && !is_mark(function, region);
}

/// The innermost piece of code that goes on to the end of the line, or else the
/// last that starts on it.
static const struct region *code_on(const struct instantiation *function,
                                    uint32_t line) {
  const struct region *found = NULL;
  for (uint32_t i = 0; i < function->files.items->region_count; ++i) {
    const struct region *it = &function->regions.items[i];
    if (is_code(function, it) && it->range.start.line <= line &&
        line <= it->range.end.line &&
        (!found || ep_is_before(found->range.start, it->range.start)))
      found = it;
  }
  return found;
}

/// A case starts where its branch does. Other code follows the true side of the
/// last condition before it, unless other code has come in between.
static void exclude_way_to(struct instantiation *function, uint32_t line) {
  const struct region *code = code_on(function, line);
  struct region *regions = function->regions.items, *branch = NULL;
  uint32_t count = function->files.items->region_count;
  for (uint32_t i = 0; code && i < count; ++i)
    if (regions[i].kind >= EP_BRANCH &&
        !ep_is_before(code->range.start, regions[i].range.start) &&
        (!branch || ep_is_before(branch->range.start, regions[i].range.start)))
      branch = &regions[i];
  if (!branch)
    return;
  bool follows_other_code = false;
  for (uint32_t i = 0; i < count; ++i)
    follows_other_code |=
        is_code(function, &regions[i]) &&
        !ep_is_before(regions[i].range.start, branch->range.end) &&
        ep_is_before(regions[i].range.start, code->range.start);
  take_out(function->files.items->source->left_out, line, EXCLUDES_WAY_IN);
  remove_outcome(branch, follows_other_code ? WHEN_FALSE : WHEN_TRUE);
}

void exclude_ways_in(instantiations list) {
  for (size_t i = 0; i < list.count; ++i) {
    struct instantiation *function = list.items[i];
    const struct left_out *left_out = function->files.items->source->left_out;
    if (!left_out->of[EXCLUDES_WAY_IN].count)
      continue;
    for (uint32_t line = function->regions.items->range.start.line,
                  last = last_line_of(function);
         line <= last; ++line)
      if (is_left_out(left_out, line, EXCLUDES_WAY_IN))
        exclude_way_to(function, line);
  }
}
