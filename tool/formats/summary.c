// The tables on the terminal.

#include "formats.h"

#include "support/files.h"
#include "support/terminal.h"

#include <inttypes.h>

static void put_ratio(GString *row, struct ratio ratio) {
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
    put_ratio(row, totals->of[i]);
  finish_row(row, name, missed);
}

static void show_sources(const struct model *model, bool has_missed_lines) {
  show_heading(model, has_missed_lines ? "Source: lines not run" : "Source");
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *it = &model->sources.items[i];
    line_ranges missed =
        has_missed_lines ? missed_lines(it, false) : (line_ranges){0};
    show_row(model, &it->totals, it->file->name, missed);
    free(missed.items);
  }
  say("%s", "");
}

static void show_patch_row(struct ratio ratio, const char *name,
                           line_ranges missed) {
  GString *row = g_string_new("");
  put_ratio(row, ratio);
  finish_row(row, name, missed);
}

static void list_unbuilt(unbuilt_functions all, size_t most) {
  for (size_t i = 0; i < MIN(all.count, most); ++i)
    say("  %s:%u: %s (%s)", all.items[i].file->name, all.items[i].line,
        all.items[i].name, describe_cause(&all.items[i]));
  if (all.count > most)
    say("  and %zu more, which --uncovered lists", all.count - most);
}

static void show_patch(const struct patch *patch, size_t most) {
  say("%s", "");
  if (patch->unbuilt.count) {
    say("%s", describe_unbuilt(patch));
    list_unbuilt(patch->unbuilt, most);
  }
  if (!patch->sources.count) {
    say("No line of code has changed since %s.", patch->ref);
    return;
  }
  say("  %-21s Source: changed lines not run", "Changed lines");
  for (size_t i = 0; i < patch->sources.count; ++i) {
    const struct changed_source *it = &patch->sources.items[i];
    show_patch_row(it->lines, it->file->name, it->missed);
  }
  show_patch_row(patch->lines, g_strdup_printf("PATCH since %s", patch->ref),
                 (line_ranges){0});
  if (patch->branches.found)
    show_patch_row(patch->branches, "of the branches on those lines",
                   (line_ranges){0});
}

static void show_shifts(const struct baseline *baseline, bool are_losses,
                        size_t most) {
  uint64_t lines = are_losses ? baseline->lost_lines : baseline->gained_lines;
  if (lines)
    say("%" PRIu64 " line%s %s coverage:", lines, plural(lines),
        are_losses ? "lost" : "gained");
  size_t count = 0;
  for (size_t i = 0; i < baseline->shifts.count; ++i) {
    const struct shift *it = &baseline->shifts.items[i];
    line_ranges ranges = are_losses ? it->lost : it->gained;
    if (ranges.count && count++ < most)
      finish_row(g_string_new("  "), it->source->file->name, ranges);
  }
  if (count > most)
    say("  and in %zu more sources, which --uncovered lists", count - most);
}

static void show_baseline(const struct model *model, size_t most) {
  const struct baseline *baseline = &model->baseline;
  show_row(model, &baseline->totals,
           g_strdup_printf("BASELINE %s", baseline->name), (line_ranges){0});
  GString *row = g_string_new("");
  for (enum measure it = 0; it < main_measures(model); ++it)
    g_string_append_printf(row, "%6s%-18s", describe_gain(model, it), "");
  finish_row(row, "CHANGE in points", (line_ranges){0});
  show_shifts(baseline, true, most);
  show_shifts(baseline, false, most);
  for (size_t i = 0; i < MIN(baseline->vanished.count, most); ++i)
    say("%s had covered code, and is now in no module.",
        baseline->vanished.items[i]);
  if (baseline->unmatched.count)
    say("The lines of %zu edited source%s, such as %s, cannot be followed from "
        "the "
        "baseline; that needs git, and a baseline saved with its sources at "
        "hand.",
        baseline->unmatched.count, plural(baseline->unmatched.count),
        *baseline->unmatched.items);
}

void show_summary(const struct model *model, struct detail detail) {
  enum { MOST_LISTED = 20 };
  bool is_whole = detail.has_files || detail.has_missed_lines;
  size_t most = is_whole ? SIZE_MAX : MOST_LISTED;
  if (is_whole)
    show_sources(model, detail.has_missed_lines);
  if (model->unbuilt.count && is_whole) {
    say("These functions are in no module, and so in no total:");
    list_unbuilt(model->unbuilt, most);
    say("%s", "");
  }
  show_heading(model, "Module");
  for (size_t i = 0; i < model->modules.count; ++i)
    show_row(model, &model->modules.items[i].totals,
             shortened(model->modules.items[i].path), (line_ranges){0});
  show_row(model, &model->totals, "TOTAL", (line_ranges){0});
  if (model->baseline.name)
    show_baseline(model, most);
  if (model->derived_functions)
    say("%s", describe_derived(model));
  if (model->patch.ref)
    show_patch(&model->patch, most);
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
