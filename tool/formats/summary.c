// The table on the terminal.

#include "formats.h"

#include "../files.h"
#include "../output.h"

#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

static void show_row(const struct totals *totals, size_t columns,
                     const char *name) {
  GString *row = g_string_new("");
  for (size_t i = 0; i < columns; ++i) {
    struct ratio it = totals->of[i];
    g_string_append_printf(row, "%7s %-15s ", percentage(it),
                           format("%" PRIu64 "/%" PRIu64, it.hit, it.found));
  }
  say("%s%s", row->str, name);
  g_string_free(row, true);
}

void show_summary(const struct model *model) {
  size_t columns = CONDITIONS + is_shown(model, CONDITIONS);
  const char *heading = "";
  for (size_t i = 0; i < columns; ++i)
    heading = format("%s  %-21s ", heading, measure_names[i]);
  say("%sModule", heading);
  for (size_t i = 0; i < model->modules.count; ++i)
    show_row(&model->modules.items[i].totals, columns,
             shortened(model->modules.items[i].path));
  show_row(&model->totals, columns, "TOTAL");
}

/// The top of the git checkout that the current folder is in, or else that.
static const char *working_tree(void) {
  char *folder = format("%s", absolute(""));
  for (char *slash; (slash = strrchr(folder, '/')) && slash != folder;) {
    *slash = '\0';
    if (!access(format("%s/.git", folder), F_OK))
      return folder;
  }
  return realpath(".", NULL);
}

void mention_outside_sources(const struct model *model) {
  const char *tree = working_tree(), *example = NULL;
  size_t count = 0;
  uint64_t lines = 0;
  for (size_t i = 0; tree && i < model->sources.count; ++i) {
    const struct source *it = &model->sources.items[i];
    char real[PATH_MAX];
    if (lies_in(it->path, tree) ||
        (realpath(it->path, real) && lies_in(real, tree)))
      continue;
    example = count++ ? example : it->path;
    lines += it->totals.of[LINES].found;
  }
  if (count)
    say("The total has %" PRIu64 " line%s in %zu source%s outside %s, such as "
        "%s; --sources or --ignore leaves those out.",
        lines, plural(lines), count, plural(count), tree, example);
}
