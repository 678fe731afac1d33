// A job's summary or a comment in a review, in the Markdown of GitHub and
// GitLab.

#include "formats.h"

#include "support/scratch.h"
#include "support/terminal.h"

#include <inttypes.h>

/// Unless details are asked for, lists are cut to these lengths.
enum { MOST_ROWS = 50, MOST_RANGES = 20 };

/// What GitHub takes in a comment, and in a job's summary.
enum { COMMENT_BYTES = 65536, SUMMARY_BYTES = 1 << 20 };

struct writer {
  FILE *to;
  const struct model *model;
  struct detail detail;
  size_t most_rows, most_ranges;
};

/// As code, so that it is neither markup nor a link. Between backticks, a few
/// characters would still have a meaning in a table.
static void put_name(FILE *to, const char *name) {
  char *text = g_utf8_make_valid(name, -1);
  make_printable(text);
  if (!strpbrk(text, "`|\\<")) {
    fprintf(to, "`%s`", text);
  } else {
    fputs("<code>", to);
    for (const char *it = text; *it; ++it)
      fprintf(to, g_ascii_ispunct(*it) ? "&#%d;" : "%c", *it);
    fputs("</code>", to);
  }
  g_free(text);
}

static void start_row(FILE *to, const char *name) {
  fputs("| ", to);
  put_name(to, name);
  fputs(" |", to);
}

static void put_ratio(FILE *to, struct ratio ratio) {
  if (ratio.found)
    fprintf(to, " %s (%" PRIu64 "/%" PRIu64 ") |", percentage(ratio), ratio.hit,
            ratio.found);
  else
    fputs(" - |", to);
}

static void put_totals(const struct writer *self, const struct totals *totals) {
  for (size_t i = 0; i < main_measures(self->model); ++i)
    put_ratio(self->to, totals->of[i]);
}

static void put_missed(const struct writer *self, line_ranges missed) {
  bool is_cut = missed.count > self->most_ranges;
  missed.count = MIN(missed.count, self->most_ranges);
  char *text = describe_ranges(missed);
  fprintf(self->to, " %s%s |", text, is_cut ? ", …" : "");
  g_free(text);
}

static void put_heading(const struct writer *self, const char *first,
                        bool has_missed_lines) {
  fprintf(self->to, "\n| %s |", first);
  for (size_t i = 0; i < main_measures(self->model); ++i)
    fprintf(self->to, " %s |", measure_names[i]);
  fputs(has_missed_lines ? " Not run |\n|:--|" : "\n|:--|", self->to);
  for (size_t i = 0; i < main_measures(self->model); ++i)
    fputs("--:|", self->to);
  fputs(has_missed_lines ? ":--|\n" : "\n", self->to);
}

static void mention_rest(const struct writer *self, size_t count,
                         const char *things) {
  if (count > self->most_rows)
    fprintf(self->to, "\n%zu more %s are not listed; %s.\n",
            count - self->most_rows, things,
            self->detail.has_files || self->detail.has_missed_lines
                ? "GitHub has no room for them"
                : "`--files` lists more");
}

static void put_shortfalls(const struct writer *self, shortfalls all) {
  fputs(all.count ? "\n" : "", self->to);
  for (size_t i = 0; i < MIN(all.count, self->most_rows); ++i) {
    fputs("- **Failed:** ", self->to);
    if (all.items[i].name) {
      put_name(self->to, all.items[i].name);
      fputs(": ", self->to);
    }
    fprintf(self->to, "%s\n", describe_shortfall(&all.items[i]));
  }
  mention_rest(self, all.count, "failures");
}

/// A source, and the lines of it that a table is about.
struct row {
  size_t index; ///< In the model, or in its patch.
  struct ratio lines;
};

typedef EP_LIST(struct row) rows;

static int by_missed_lines(const void *left, const void *right) {
  const struct row *a = left, *b = right;
  int order =
      EP_COMPARE(b->lines.found - b->lines.hit, a->lines.found - a->lines.hit);
  return order ? order : EP_COMPARE(a->index, b->index);
}

/// The worst come first, so that they are in a list that is cut.
static rows list_sources(const struct model *model, bool only_changed) {
  rows all = {0};
  for (size_t i = 0; only_changed && i < model->patch.sources.count; ++i)
    EP_APPEND(all, (struct row){i, model->patch.sources.items[i].lines});
  for (size_t i = 0; !only_changed && i < model->sources.count; ++i)
    EP_APPEND(all, (struct row){i, model->sources.items[i].totals.of[LINES]});
  EP_SORT(all, by_missed_lines);
  return all;
}

static void put_unbuilt(const struct writer *self, unbuilt_functions all) {
  for (size_t i = 0; i < MIN(all.count, self->most_rows); ++i) {
    fputs("- ", self->to);
    put_name(self->to, all.items[i].name);
    fputs(" at ", self->to);
    put_name(self->to, g_strdup_printf("%s:%u", all.items[i].file->name,
                                       all.items[i].line));
    fprintf(self->to, ", %s\n", describe_cause(&all.items[i]));
  }
  mention_rest(self, all.count, "functions");
}

static void put_names(const struct writer *self, const char *heading,
                      strings names) {
  if (names.count)
    fprintf(self->to, "\n%s\n\n", heading);
  for (size_t i = 0; i < MIN(names.count, self->most_rows); ++i) {
    fputs("- ", self->to);
    put_name(self->to, names.items[i]);
    putc('\n', self->to);
  }
  mention_rest(self, names.count, "sources");
}

static void put_changed(const struct writer *self) {
  strings names = {0};
  for (size_t i = 0; i < self->model->sources.count; ++i)
    if (self->model->sources.items[i].file->has_changed)
      EP_APPEND(names, self->model->sources.items[i].file->name);
  put_names(self, describe_changed(self->model), names);
  free((void *)names.items);
}

static void put_baseline(const struct writer *self) {
  const struct baseline *baseline = &self->model->baseline;
  fputs("\n### Against the baseline ", self->to);
  put_name(self->to, baseline->name);
  putc('\n', self->to);
  put_heading(self, "", false);
  fputs("| Baseline |", self->to);
  put_totals(self, &baseline->totals);
  fputs("\n| **Change in points** |", self->to);
  for (enum measure it = 0; it < main_measures(self->model); ++it)
    fprintf(self->to, " %s |", describe_gain(self->model, it));
  fprintf(self->to,
          "\n\n%" PRIu64 " line%s lost coverage, and %" PRIu64 " gained it.\n",
          baseline->lost_lines, plural(baseline->lost_lines),
          baseline->gained_lines);
  if (baseline->shifts.count)
    fputs("\n| Source | Lost | Gained |\n|:--|:--|:--|\n", self->to);
  size_t rows_left = self->most_rows;
  for (int has_lost = true; has_lost >= false; --has_lost)
    for (size_t i = 0; rows_left && i < baseline->shifts.count; ++i) {
      const struct shift *it = &baseline->shifts.items[i];
      if ((it->lost.count != 0) != has_lost)
        continue;
      start_row(self->to, it->source->file->name);
      put_missed(self, it->lost);
      put_missed(self, it->gained);
      putc('\n', self->to);
      --rows_left;
    }
  mention_rest(self, baseline->shifts.count, "sources");
  put_names(self, VANISHED_HEADING, baseline->vanished);
  put_names(self, UNMATCHED_HEADING, baseline->unmatched);
}

static void put_patch(const struct writer *self) {
  FILE *to = self->to;
  const struct patch *patch = &self->model->patch;
  fputs("\n### Patch since ", to);
  put_name(to, patch->ref);
  if (patch->sources.count)
    fprintf(to,
            "\n\n**%s** of the changed lines are covered (%" PRIu64 "/%" PRIu64
            ").\n\n| Source | Changed lines | Not run |\n|:--|--:|:--|\n",
            percentage(patch->lines), patch->lines.hit, patch->lines.found);
  else
    fputs("\n\nNo line of code has changed.\n", to);
  rows all = list_sources(self->model, true);
  for (size_t i = 0; i < MIN(all.count, self->most_rows); ++i) {
    const struct changed_source *it = &patch->sources.items[all.items[i].index];
    start_row(to, it->file->name);
    put_ratio(to, it->lines);
    put_missed(self, it->missed);
    putc('\n', to);
  }
  mention_rest(self, all.count, "changed sources");
  free(all.items);
  if (patch->branches.found)
    fprintf(to,
            "\n**%s** of the branches on those lines are covered (%" PRIu64
            "/%" PRIu64 ").\n",
            percentage(patch->branches), patch->branches.hit,
            patch->branches.found);
  if (patch->unbuilt.count)
    fprintf(to, "\n%s\n\n", describe_unbuilt(patch));
  put_unbuilt(self, patch->unbuilt);
}

static void put_modules(const struct writer *self) {
  const struct model *model = self->model;
  put_heading(self, "Module", false);
  for (size_t i = 0; i < MIN(model->modules.count, self->most_rows); ++i) {
    start_row(self->to, model->modules.items[i].name);
    put_totals(self, &model->modules.items[i].totals);
    putc('\n', self->to);
  }
  fputs("| **Total** |", self->to);
  put_totals(self, &model->totals);
  putc('\n', self->to);
  mention_rest(self, model->modules.count, "modules");
}

static void put_sources(const struct writer *self) {
  rows all = list_sources(self->model, false);
  fprintf(self->to, "\n<details><summary>%zu source%s</summary>\n", all.count,
          plural(all.count));
  put_heading(self, "Source", self->detail.has_missed_lines);
  for (size_t i = 0; i < MIN(all.count, self->most_rows); ++i) {
    const struct source *it = &self->model->sources.items[all.items[i].index];
    start_row(self->to, it->file->name);
    put_totals(self, &it->totals);
    if (self->detail.has_missed_lines) {
      line_ranges missed = missed_lines(it, false);
      put_missed(self, missed);
      free(missed.items);
    }
    putc('\n', self->to);
  }
  mention_rest(self, all.count, "sources");
  if (self->model->unbuilt.count)
    fputs("\nThese functions are in no module, and so in no total:\n\n",
          self->to);
  put_unbuilt(self, self->model->unbuilt);
  fputs("\n</details>\n", self->to);
  free(all.items);
}

static void put_all(const struct writer *self, shortfalls shortfalls) {
  const struct model *model = self->model;
  fprintf(self->to, "## Coverage: %s of lines\n",
          percentage(model->totals.of[LINES]));
  put_shortfalls(self, shortfalls);
  put_changed(self);
  if (model->derived_functions)
    fprintf(self->to, "\n%s\n", describe_derived(model));
  put_modules(self);
  put_sources(self);
  if (model->baseline.name)
    put_baseline(self);
  if (model->patch.ref)
    put_patch(self);
}

void write_markdown(const struct model *model, const char *path,
                    struct detail detail, shortfalls shortfalls) {
  bool is_whole = detail.has_files || detail.has_missed_lines;
  size_t room = is_whole ? SUMMARY_BYTES : COMMENT_BYTES, size = SIZE_MAX;
  struct writer self = {NULL, model, detail, is_whole ? room : MOST_ROWS,
                        is_whole ? room : MOST_RANGES};
  char *text = NULL;
  // Long lists of lines are cut first, and then the tables.
  for (bool is_last = false; size > room && !is_last;) {
    free(text);
    self.to = ep_check_memory(open_memstream(&text, &size));
    put_all(&self, shortfalls);
    ep_check_memory(fclose(self.to) ? NULL : text);
    is_last = !self.most_rows;
    if (self.most_ranges > MOST_RANGES)
      self.most_ranges = MOST_RANGES;
    else
      self.most_rows =
          MIN(self.most_rows, model->sources.count + MOST_ROWS) * 3 / 4;
  }
  struct output_file file = create_output(path);
  fputs(text, file.stream);
  commit_output(&file);
  free(text);
}
