#include "patch.h"

#include "support/files.h"
#include "support/text.h"

changes find_changes(const struct base *base, const struct paths *paths) {
  strings untracked = list_untracked(base);
  size_t kept = 0;
  for (size_t i = 0; i < untracked.count; ++i) {
    char *path = g_strdup_printf("%s/%s", base->top, untracked.items[i]);
    if (find_source(paths, path))
      untracked.items[kept++] = untracked.items[i];
    free(path);
  }
  untracked.count = kept;
  changes all = read_changes(base, untracked);
  free(untracked.items);
  return all;
}

void count_like_clang(struct change *change, enum side side, const char *path) {
  struct text text = read_text(path);
  // For each number of git's lines, how many of clang's they make.
  EP_LIST(uint32_t) ends = {0};
  EP_APPEND(ends, 0);
  for (uint32_t next = 1; next <= text.lines.count; ++next)
    if (next == text.lines.count || text.lines.items[next].start[-1] == '\n')
      EP_APPEND(ends, next);
  for (size_t i = 0; i < change->hunks.count; ++i) {
    struct stretch *it = &change->hunks.items[i].sides[side];
    size_t before = it->first - (it->count != 0);
    if (before + it->count < ends.count)
      *it =
          (struct stretch){ends.items[before] + (it->count != 0),
                           ends.items[before + it->count] - ends.items[before]};
  }
  free(ends.items);
  free_text(&text);
}

static void apply_change(struct source *source, struct change *change) {
  count_like_clang(change, AFTER, source->path);
  for (size_t i = 0; i < change->hunks.count; ++i) {
    struct stretch it = change->hunks.items[i].sides[AFTER];
    if (it.count)
      add_line_range(&source->changed,
                     (struct line_range){it.first, it.first + it.count - 1});
  }
  for (size_t i = 0; i < source->lines.count; ++i)
    if (has_line(source->changed, source->lines.items[i].number)) {
      ++source->patch.found;
      source->patch.hit += source->lines.items[i].count != 0;
    }
}

static bool could_be_compiled(const char *name) {
  static const char *const endings[] = {".c",  ".cc", ".cpp", ".cxx",
                                        ".cu", ".m",  ".mm",  ".rs"};
  for (size_t i = 0; i < G_N_ELEMENTS(endings); ++i)
    if (g_str_has_suffix(name, endings[i]))
      return true;
  return false;
}

static bool is_link(const char *path) {
  struct stat status;
  return !lstat(path, &status) && S_ISLNK(status.st_mode);
}

void apply_patch(struct model *model, const struct base *base,
                 const struct paths *paths) {
  changes all = find_changes(base, paths);
  model->patch.ref = base->ref;
  for (struct change *it = all.items; it < all.items + all.count; ++it) {
    if (!it->names[AFTER])
      continue;
    char *path = g_strdup_printf("%s/%s", base->top, it->names[AFTER]);
    // To git, the text of a link is where it leads.
    const struct source_path *file = find_source(paths, path);
    struct source *source = is_link(path) ? NULL : source_for(model, file);
    if (source) {
      apply_change(source, it);
      model->patch.lines.hit += source->patch.hit;
      model->patch.lines.found += source->patch.found;
    } else if (!file && could_be_compiled(path) &&
               would_be_wanted(paths, path)) {
      EP_APPEND(model->patch.unbuilt, name_from_root(paths, path));
    }
    free(path);
  }
}
