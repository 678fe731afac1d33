// The trace file that lcov, genhtml and most coverage services read.

#include "formats.h"

#include "branch_lines.h"
#include "digits.h"
#include "lcov_functions.h"
#include "support/parallel.h"
#include "support/scratch.h"

#include <inttypes.h>

/// The format has no quoting, so a line break becomes a question mark.
static void put_name(FILE *to, const char *name) {
  while (*name) {
    size_t length = strcspn(name, "\r\n");
    fwrite(name, 1, length, to);
    name += length;
    if (*name) {
      putc('?', to);
      ++name;
    }
  }
}

/// Readers go by a function's name alone. If build variants have one name at
/// several lines, the later ones get their line as a suffix.
static void put_functions(FILE *to, const struct source *source,
                          const struct lcov_function *plans, bool with_counts) {
  struct table seen = {0};
  for (size_t i = 0; i < source->functions.count; ++i) {
    const struct function *function = &source->functions.items[i];
    struct lcov_function plan = plans[i];
    // With no count, it never ran, and 1.16 does not take it for two.
    if (!plan.line || (plan.ends_at_once && with_counts))
      continue;
    for (size_t j = 0; j < function->names.count; ++j) {
      struct function_name it = function->names.items[j];
      fputs_unlocked(with_counts ? "FNDA:" : "FN:", to);
      put_digits(to, with_counts ? as_number(it.count) : plan.line, ',');
      if (plan.ends_at_once)
        put_digits(to, plan.line, ',');
      put_name(to, it.name);
      if (!add_hash(&seen, it.hash))
        fprintf(to, ".%" PRIu32, function->start.line);
      fputs_unlocked(plan.has_mark ? NESTED_MARK "\n" : "\n", to);
    }
  }
  free_table(&seen);
}

/// On each line, the branches are numbered, and so are all their outcomes.
static void put_branches(FILE *to, const struct source *source) {
  placed_branches all = place_branches(source);
  uint64_t number = 0;
  for (size_t i = 0; i < all.count; ++i, ++number) {
    const struct outcomes *it = all.items[i].outcomes;
    if (i && all.items[i].line != all.items[i - 1].line)
      number = 0;
    for (int side = WHEN_TRUE; side <= WHEN_FALSE; ++side) {
      if (!it->is_possible[side])
        continue;
      fputs_unlocked("BRDA:", to);
      put_digits(to, source->lines.items[all.items[i].line].number, ',');
      put_digits(to, number, ',');
      put_digits(to, 2 * number + side, ',');
      if (it->counts[WHEN_TRUE] || it->counts[WHEN_FALSE])
        put_digits(to, as_number(it->counts[side]), '\n');
      else
        fputs_unlocked("-\n", to);
    }
  }
  free(all.items);
}

/// lcov has two records for a condition, one for each way in which it can
/// change. A pair of test vectors shows both.
static void put_condition(FILE *to, uint32_t line, size_t index, size_t count,
                          const struct condition *condition) {
  static struct text_cache texts;
  struct range range = condition->spelling.range;
  g_autofree char *text = text_of(trimmed(part_of_line(
      borrow_text(&texts, condition->spelling.source->path), range.start.line,
      range.start.column,
      range.end.line > range.start.line ? END_OF_LINE : range.end.column)));
  for (const char *sense = "tf"; *sense; ++sense)
    fprintf(to, "MCDC:%" PRIu32 ",%zu,%c,%d,%zu,%s\n", line, count, *sense,
            condition->is_covered, index, *text ? text : "?");
}

/// A line has room for only one group of each size, so all its decisions are
/// one.
static void put_decisions(FILE *to, const struct source *source) {
  if (!source->decisions.count || !source->lines.count)
    return;
  const struct decision *it = source->decisions.items,
                        *end = EP_END(source->decisions);
  EP_LIST(const struct condition *) group = {0};
  while (it < end) {
    uint32_t line = line_up_to(source, it->range.start.line);
    for (group.count = 0;
         it < end && line_up_to(source, it->range.start.line) == line; ++it)
      for (size_t i = 0; i < it->conditions.count; ++i)
        if (!it->conditions.items[i].is_constant)
          EP_APPEND(group, &it->conditions.items[i]);
    for (size_t i = 0; i < group.count; ++i)
      put_condition(to, source->lines.items[line].number, i, group.count,
                    group.items[i]);
  }
  free((void *)group.items);
}

static void put_ratio(FILE *to, const char *prefix, struct ratio ratio) {
  fprintf(to, "%sF:%" PRIu64 "\n%sH:%" PRIu64 "\n", prefix, ratio.found, prefix,
          ratio.hit);
}

struct writer {
  const struct model *model;
  bool is_relative;
  struct output_file file;
};

static void put_source(void *writer, size_t index, FILE *to) {
  const struct writer *self = writer;
  const struct source *source = &self->model->sources.items[index];
  fputs("SF:", to);
  put_name(to, self->is_relative ? source->file->name : source->path);
  putc('\n', to);
  struct lcov_function *plans = plan_functions(source);
  put_functions(to, source, plans, false);
  put_functions(to, source, plans, true);
  free(plans);
  put_ratio(to, "FN", source->totals.of[FUNCTIONS]);
  for (size_t i = 0; i < source->lines.count; ++i) {
    fputs_unlocked("DA:", to);
    put_digits(to, source->lines.items[i].number, ',');
    put_digits(to, as_number(source->lines.items[i].count), '\n');
  }
  put_branches(to, source);
  put_ratio(to, "BR", source->totals.of[BRANCHES]);
  put_decisions(to, source);
  struct ratio conditions = source->totals.of[CONDITIONS];
  if (conditions.found)
    put_ratio(to, "MC",
              (struct ratio){2 * conditions.hit, 2 * conditions.found});
  put_ratio(to, "L", source->totals.of[LINES]);
  fputs("end_of_record\n", to);
}

static void write_source(void *writer, size_t index, const char *text,
                         size_t size) {
  const struct writer *self = writer;
  show_writing(&self->file, "Writing lcov", index, self->model->sources.count);
  fwrite(text, 1, size, self->file.stream);
}

void write_lcov(const struct model *model, const char *path, bool is_relative) {
  struct writer self = {model, is_relative, create_output(path)};
  do_print_job((struct print_job){&self, model->sources.count,
                                  model->instantiations.count, put_source,
                                  write_source});
  commit_output(&self.file);
}
