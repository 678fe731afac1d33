#include "patch.h"

#include "model/unbuilt.h"
#include "support/files.h"

/// For each number of git's lines, how many of clang's they make.
typedef EP_LIST(uint32_t) line_counts;

static void renumber(struct stretch *it, line_counts ends) {
  size_t before = it->first - (it->count != 0);
  if (before + it->count < ends.count)
    *it = (struct stretch){ends.items[before] + (it->count != 0),
                           ends.items[before + it->count] - ends.items[before]};
}

void count_like_clang(struct change *change, enum side side, const char *path) {
  struct text text = read_text(path);
  line_counts ends = {0};
  EP_APPEND(ends, 0);
  for (uint32_t next = 1; next <= text.lines.count; ++next)
    if (next == text.lines.count || text.lines.items[next].start[-1] == '\n')
      EP_APPEND(ends, next);
  for (size_t i = 0; i < change->hunks.count; ++i) {
    renumber(&change->hunks.items[i].sides[side], ends);
    if (side == AFTER)
      renumber(&change->hunks.items[i].edited, ends);
  }
  free(ends.items);
  free_text(&text);
}

static line_ranges changed_lines(struct change *change, const char *path) {
  count_like_clang(change, AFTER, path);
  line_ranges lines = {0};
  for (size_t i = 0; i < change->hunks.count; ++i) {
    struct stretch it = change->hunks.items[i].edited;
    if (it.count)
      add_line_range(&lines,
                     (struct line_range){it.first, it.first + it.count - 1});
  }
  return lines;
}

static void count_built(struct changed_source *self, struct source *source) {
  self->source = source;
  source->changed = self->changed;
  self->missed = missed_lines(source, true);
  for (size_t i = 0; i < source->lines.count; ++i)
    if (has_line(self->changed, source->lines.items[i].number))
      add_ratio(&self->lines,
                (struct ratio){source->lines.items[i].count != 0, 1});
  for (size_t i = 0; i < source->branches.count; ++i) {
    const struct branch *it = &source->branches.items[i];
    if (has_line(self->changed, it->range.start.line))
      add_ratio(&self->branches, ratio_of(&it->outcomes));
  }
}

/// Returns whether the patch has changed the function. Its branches are not
/// known, so they count as one that is missed.
static bool count_unbuilt(struct changed_source *self,
                          const struct unbuilt_function *function) {
  bool counts = function->cause != LEFT_OUT_BY_IF, has_changed = false;
  for (size_t i = 0; i < function->code.count; ++i)
    for (uint32_t line = function->code.items[i].first;
         line <= function->code.items[i].last; ++line) {
      if (!has_line(self->changed, line))
        continue;
      has_changed = true;
      self->lines.found += counts;
      if (counts)
        EP_APPEND(self->missed, (struct line_range){line, line});
    }
  self->branches.found += counts && has_changed;
  return has_changed;
}

static bool is_link(const char *path) {
  struct stat status;
  return !lstat(path, &status) && S_ISLNK(status.st_mode);
}

struct subject {
  const struct model *model;
  const struct paths *paths;
};

/// To git, the text of a link is where it leads.
static bool is_source(const char *path, const void *context) {
  const struct subject *self = context;
  return !is_link(path) &&
         (source_for(self->model, find_source(self->paths, path)) ||
          could_be_built(self->model, path));
}

static int by_path(const void *left, const void *right) {
  return strcmp(((const struct changed_source *)left)->file->path,
                ((const struct changed_source *)right)->file->path);
}

static void list_sources(struct model *model, const struct base *base,
                         struct paths *paths) {
  struct subject subject = {model, paths};
  changes all =
      read_changes(base, (struct change_query){is_source, &subject, false});
  EP_FOR_EACH (it, all) {
    const char *path = path_of(it, AFTER);
    const struct source_path *file =
        path && is_source(path, &subject) ? add_source(paths, path) : NULL;
    if (file && file->is_wanted)
      EP_APPEND(
          model->patch.sources,
          (struct changed_source){file, .changed = changed_lines(it, path)});
  }
  free(all.items);
  EP_SORT(model->patch.sources, by_path);
}

void apply_patch(struct model *model, const struct base *base,
                 struct paths *paths) {
  struct patch *patch = &model->patch;
  patch->ref = base->ref;
  list_sources(model, base, paths);
  source_paths files = {0};
  for (size_t i = 0; i < patch->sources.count; ++i)
    EP_APPEND(files, patch->sources.items[i].file);
  unbuilt_functions unbuilt = {0};
  const char *fault = find_unbuilt(model, paths, files, &unbuilt);
  if (fault)
    leave_out("the patch lacks any functions that were not built, since %s",
              fault);

  size_t kept = 0, next = 0;
  for (size_t i = 0; i < patch->sources.count; ++i) {
    struct changed_source it = patch->sources.items[i];
    struct source *source = source_for(model, it.file);
    if (source)
      count_built(&it, source);
    for (; next < unbuilt.count && unbuilt.items[next].file == it.file; ++next)
      if (count_unbuilt(&it, &unbuilt.items[next]))
        EP_APPEND(patch->unbuilt, unbuilt.items[next]);
    tidy_line_ranges(&it.missed);
    if (source)
      source->patch = it.lines;
    add_ratio(&patch->lines, it.lines);
    add_ratio(&patch->branches, it.branches);
    if (it.lines.found || it.branches.found)
      patch->sources.items[kept++] = it;
  }
  patch->sources.count = kept;
  free((void *)files.items);
  free(unbuilt.items);
}
