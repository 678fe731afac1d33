#include "warnings.h"

#include "model/conditions.h"
#include "support/terminal.h"

#include <unistd.h>

/// For a binary that does not say which version of the source it has.
static void mention_newer_source(const struct model *model,
                                 const struct source *source) {
  static bool has_been_said;
  const char *binary = model->modules.items[*source->modules.items].path;
  struct stat text, built;
  if (has_been_said || stat(source->path, &text) || stat(binary, &built) ||
      text.st_mtime <= built.st_mtime)
    return;
  has_been_said = true;
  warn(
      "'%s' is newer than '%s'; if it has been edited since, its changed lines "
      "are not those that were measured, so build and run again",
      shortened(source->path), shortened(binary));
}

void check_versions(const struct model *model) {
  enum { MOST_NAMED = 10 };
  size_t named = 0;
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *it = &model->sources.items[i];
    if (it->file->has_changed && named++ < MOST_NAMED)
      leave_out("'%s' has changed since it was measured, so %s left out; build "
                "and run again, or check out the version that was built",
                shortened(it->path),
                it->lines.count ? "the counts of its other version are"
                                : "its counts are");
    else if (it->changed.count && !it->file->version)
      mention_newer_source(model, it);
  }
  if (named > MOST_NAMED)
    warn("so have %zu more sources", named - MOST_NAMED);
}

static void check_patterns(patterns all, const char *things) {
  for (size_t i = 0; i < all.count; ++i)
    if (!all.items[i]->has_matched)
      warn("%s '%s' matches no %s; correct it, or remove it",
           all.items[i]->origin, all.items[i]->text, things);
}

static void check_markers(const struct model *model) {
  size_t count = 0;
  const char *example = NULL;
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source_path *file = model->sources.items[i].file;
    for (size_t j = 0; !file->has_changed && j < file->exclusions.markers.count;
         ++j) {
      const struct marker *it = &file->exclusions.markers.items[j];
      if (!has_been_used(file->left_out, it) && !count++)
        example = g_strdup_printf("%s:%u: %s", shortened(file->path), it->line,
                                  it->name);
    }
  }
  if (count)
    warn("%s finds nothing to exclude there%s; move it, or remove it", example,
         count > 1 ? g_strdup_printf(", and nor do %zu more markers", count - 1)
                   : "");
}

void check_filters(const struct evidence *evidence, const struct model *model) {
  const struct paths *paths = &evidence->request->paths;
  for (size_t i = 0; i < paths->places.count; ++i) {
    const struct wanted_place *it = paths->places.items[i];
    if (!it->has_matched)
      check_exists(it->path, it->origin);
  }
  for (size_t i = 0; model->sources.count && i < paths->places.count; ++i) {
    const struct wanted_place *it = paths->places.items[i];
    if (!it->has_matched)
      warn(
          "%s '%s' has no source that is in a module; if its code is built but "
          "never loaded, give the build folder as --object",
          it->origin, it->path);
  }
  // A saved report lacks what the same options have left out of it.
  if (evidence->shards.count || !model->sources.count)
    return;
  check_patterns(paths->ignored, "source");
  check_patterns(paths->rules.lines, "line");
  check_patterns(paths->rules.branches, "line");
  check_patterns(paths->rules.functions, "function");
  if (!paths->rules.ignores_markers)
    check_markers(model);
}

static void check_functions(const struct model *model) {
  size_t count = 0;
  const struct unbuilt_function *example = NULL;
  for (size_t i = 0; i < model->unbuilt.count; ++i)
    if (model->unbuilt.items[i].cause == LOST_BY_COMPILER && !count++)
      example = &model->unbuilt.items[i];
  if (example)
    warn("clang has no mapping for %zu function%s in files that it has "
         "compiled, "
         "such as %s; if that is a precompiled header, build without",
         count, plural(count), describe_function(example));
}

/// Clang gives the conditions of a decision that it skips plain branches.
static void check_decisions(const struct model *model) {
  enum { MOST_NAMED = 10 };
  struct text_cache texts = {.wants_code = true};
  GString *names = g_string_new("");
  size_t count = 0;
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *source = &model->sources.items[i];
    uint32_t last = 0;
    for (size_t j = 0; j < source->branches.count; ++j) {
      const struct branch *it = &source->branches.items[j];
      if (it->kind != EP_BRANCH || it->range.start.line == last ||
          !has_outcome(&it->outcomes) ||
          !precedes_logical_operator(
              borrow_text(&texts, it->spelling.source->path),
              it->spelling.range.end))
        continue;
      last = it->range.start.line;
      if (count++ < MOST_NAMED)
        g_string_append_printf(names, "%s%s:%u", names->len ? ", " : "",
                               source->file->name, last);
    }
  }
  if (count)
    warn("MC/DC lacks the decisions on %zu line%s (%s%s); clang skips one that "
         "is inside another's condition, or is too large, so split it",
         count, plural(count), names->str, count > MOST_NAMED ? ", ..." : "");
  g_string_free(names, true);
}

void check_mapping(const struct model *model) {
  check_functions(model);
  if (is_shown(model, CONDITIONS))
    check_decisions(model);
}
