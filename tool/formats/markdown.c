// A job's summary or a comment in a review, in the Markdown of GitHub and
// GitLab.

#include "formats.h"

#include "support/scratch.h"
#include "support/terminal.h"

#include <inttypes.h>

/// A comment on GitHub can have 65,536 characters. Unless details are asked
/// for, lists are cut to these lengths.
enum { MOST_ROWS = 50, MOST_RANGES = 20 };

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
  free(missed.items);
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
    fprintf(self->to, "\n%zu more %s are not listed; `--files` lists all.\n",
            count - self->most_rows, things);
}

static void put_shortfalls(const struct writer *self, shortfalls all) {
  fputs(all.count ? "\n" : "", self->to);
  for (size_t i = 0; i < MIN(all.count, self->most_rows); ++i) {
    fputs("- **Failed:** ", self->to);
    if (all.items[i].source) {
      put_name(self->to, all.items[i].source->file->name);
      fputs(": ", self->to);
    }
    fprintf(self->to, "%s\n", describe_shortfall(&all.items[i]));
  }
  mention_rest(self, all.count, "failures");
}

/// A source, and the lines of it that a table is about.
struct row {
  const struct source *source;
  struct ratio lines;
};

typedef EP_LIST(struct row) rows;

static int by_missed_lines(const void *left, const void *right) {
  const struct row *a = left, *b = right;
  int order =
      EP_COMPARE(b->lines.found - b->lines.hit, a->lines.found - a->lines.hit);
  return order ? order : EP_COMPARE(a->source, b->source);
}

/// The worst come first, so that they are in a list that is cut.
static rows list_sources(const struct model *model, bool only_changed) {
  rows all = {0};
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *it = &model->sources.items[i];
    if (!only_changed || it->patch.found)
      EP_APPEND(all, (struct row){it, only_changed ? it->patch
                                                   : it->totals.of[LINES]});
  }
  EP_SORT(all, by_missed_lines);
  return all;
}

static void put_patch(const struct writer *self) {
  FILE *to = self->to;
  const struct patch *patch = &self->model->patch;
  fputs("\n### Patch since ", to);
  put_name(to, patch->ref);
  if (patch->lines.found)
    fprintf(to,
            "\n\n**%s** of the changed lines are covered (%" PRIu64 "/%" PRIu64
            ").\n\n| Source | Changed lines | Not run |\n|:--|--:|:--|\n",
            percentage(patch->lines), patch->lines.hit, patch->lines.found);
  else
    fputs("\n\nNo line of code has changed.\n", to);
  rows all = list_sources(self->model, true);
  for (size_t i = 0; i < MIN(all.count, self->most_rows); ++i) {
    start_row(to, all.items[i].source->file->name);
    put_ratio(to, all.items[i].lines);
    put_missed(self, missed_lines(all.items[i].source, true));
    putc('\n', to);
  }
  mention_rest(self, all.count, "changed sources");
  free(all.items);
  if (patch->unbuilt.count) {
    fprintf(to, "\n%s ", describe_unbuilt(patch));
    put_name(to, patch->unbuilt.items[0]);
    fputs(".\n", to);
  }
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
    const struct source *it = all.items[i].source;
    start_row(self->to, it->file->name);
    put_totals(self, &it->totals);
    if (self->detail.has_missed_lines)
      put_missed(self, missed_lines(it, false));
    putc('\n', self->to);
  }
  mention_rest(self, all.count, "sources");
  fputs("\n</details>\n", self->to);
  free(all.items);
}

void write_markdown(const struct model *model, const char *path,
                    struct detail detail, shortfalls shortfalls) {
  struct output_file file = create_output(path);
  bool is_whole = detail.has_files || detail.has_missed_lines;
  struct writer self = {file.stream, model, detail,
                        .most_rows = is_whole ? SIZE_MAX : MOST_ROWS,
                        .most_ranges = is_whole ? SIZE_MAX : MOST_RANGES};
  fprintf(self.to, "## Coverage: %s of lines\n",
          percentage(model->totals.of[LINES]));
  put_shortfalls(&self, shortfalls);
  if (model->derived_functions)
    fprintf(self.to, "\n%s\n", describe_derived(model));
  put_modules(&self);
  put_sources(&self);
  if (model->patch.ref)
    put_patch(&self);
  commit_output(&file);
}
