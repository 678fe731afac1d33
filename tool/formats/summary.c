// The tables on the terminal.

#include "formats.h"

#include "support/files.h"
#include "support/terminal.h"

#include <inttypes.h>

static void add_ratio(GString *row, struct ratio ratio) {
  char counts[48];
  snprintf(counts, sizeof counts, "%" PRIu64 "/%" PRIu64, ratio.hit,
           ratio.found);
  g_string_append_printf(row, "%7s %-15s ", percentage(ratio), counts);
}

/// Ends a row, shows it and frees it.
static void finish_row(GString *row, const char *name, line_ranges missed) {
  char *ranges = describe_ranges(missed);
  say("%s%s%s%s", row->str, name, missed.count ? ": " : "", ranges);
  g_free(ranges);
  free(missed.items);
  g_string_free(row, true);
}

static void show_heading(const struct model *model, const char *last) {
  const char *heading = "";
  for (size_t i = 0; i < main_measures(model); ++i)
    heading = g_strdup_printf("%s  %-21s ", heading, measure_names[i]);
  say("%s%s", heading, last);
}

static void show_row(const struct model *model, const struct totals *totals,
                     const char *name, line_ranges missed) {
  GString *row = g_string_new("");
  for (size_t i = 0; i < main_measures(model); ++i)
    add_ratio(row, totals->of[i]);
  finish_row(row, name, missed);
}

static void show_sources(const struct model *model, bool has_missed_lines) {
  show_heading(model, has_missed_lines ? "Source: lines not run" : "Source");
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *it = &model->sources.items[i];
    show_row(model, &it->totals, it->file->name,
             has_missed_lines ? missed_lines(it, false) : (line_ranges){0});
  }
  say("%s", "");
}

static void show_patch_row(struct ratio ratio, const char *name,
                           line_ranges missed) {
  GString *row = g_string_new("");
  add_ratio(row, ratio);
  finish_row(row, name, missed);
}

static void show_patch(const struct model *model) {
  const struct patch *patch = &model->patch;
  say("%s", "");
  if (patch->lines.found)
    say("  %-21s Source: changed lines not run", "Changed lines");
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *it = &model->sources.items[i];
    if (it->patch.found)
      show_patch_row(it->patch, it->file->name, missed_lines(it, true));
  }
  if (patch->lines.found)
    show_patch_row(patch->lines, g_strdup_printf("PATCH since %s", patch->ref),
                   (line_ranges){0});
  else
    say("No line of code has changed since %s.", patch->ref);
  if (patch->unbuilt.count)
    say("%s %s.", describe_unbuilt(patch), patch->unbuilt.items[0]);
}

void show_summary(const struct model *model, struct detail detail) {
  if (detail.has_files || detail.has_missed_lines)
    show_sources(model, detail.has_missed_lines);
  show_heading(model, "Module");
  for (size_t i = 0; i < model->modules.count; ++i)
    show_row(model, &model->modules.items[i].totals,
             shortened(model->modules.items[i].path), (line_ranges){0});
  show_row(model, &model->totals, "TOTAL", (line_ranges){0});
  if (model->derived_functions)
    say("%s", describe_derived(model));
  if (model->patch.ref)
    show_patch(model);
}

void mention_outside_sources(const struct model *model, const char *root) {
  const char *example = NULL;
  size_t count = 0;
  uint64_t lines = 0;
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *it = &model->sources.items[i];
    if (strcmp(it->file->name, it->path) != 0)
      continue;
    example = count++ ? example : it->path;
    lines += it->totals.of[LINES].found;
  }
  if (count)
    say("The total has %" PRIu64 " line%s in %zu source%s outside %s, such as "
        "%s; --sources or --ignore leaves those out.",
        lines, plural(lines), count, plural(count), root, example);
}
