// The trace file that lcov, genhtml and most coverage services read.

#include "formats.h"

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

/// Writes a number and the character after it. There are millions, for which
/// printf would take as long as all the rest of the report.
static void put_number(FILE *to, uint64_t number, char after) {
  char text[24], *start = text + sizeof text;
  *--start = after;
  do
    *--start = (char)('0' + number % 10);
  while (number /= 10);
  fwrite_unlocked(start, 1, (size_t)(text + sizeof text - start), to);
}

/// Readers go by a function's name alone. If build variants have one name at
/// several lines, the later ones get their line as a suffix.
static void put_functions(FILE *to, const struct source *source,
                          bool with_counts) {
  GHashTable *seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t i = 0; i < source->functions.count; ++i) {
    const struct function *function = &source->functions.items[i];
    for (size_t j = 0; j < function->names.count; ++j) {
      struct function_name it = function->names.items[j];
      fputs(with_counts ? "FNDA:" : "FN:", to);
      put_number(to, with_counts ? as_number(it.count) : function->start.line,
                 ',');
      put_name(to, it.name);
      if (!g_hash_table_add(seen, (char *)it.name))
        fprintf(to, ".%" PRIu32, function->start.line);
      putc('\n', to);
    }
  }
  g_hash_table_destroy(seen);
}

/// On each line, the branches are numbered, and so are all their outcomes.
static void put_branches(FILE *to, const struct source *source) {
  uint64_t line = 0, number = 0;
  for (size_t i = 0; i < source->branches.count; ++i) {
    const struct branch *branch = &source->branches.items[i];
    const struct outcomes *it = &branch->outcomes;
    if (branch->range.start.line != line)
      number = 0;
    line = branch->range.start.line;
    for (int side = WHEN_TRUE; side <= WHEN_FALSE; ++side) {
      if (!it->is_possible[side])
        continue;
      fputs_unlocked("BRDA:", to);
      put_number(to, line, ',');
      put_number(to, number, ',');
      put_number(to, 2 * number + side, ',');
      if (it->counts[WHEN_TRUE] || it->counts[WHEN_FALSE])
        put_number(to, as_number(it->counts[side]), '\n');
      else
        fputs_unlocked("-\n", to);
    }
    number += has_outcome(it);
  }
}

static void put_ratio(FILE *to, const char *prefix, struct ratio ratio) {
  fprintf(to, "%sF:%" PRIu64 "\n%sH:%" PRIu64 "\n", prefix, ratio.found, prefix,
          ratio.hit);
}

static void put_source(FILE *to, const struct source *source) {
  fputs("SF:", to);
  put_name(to, source->path);
  putc('\n', to);
  put_functions(to, source, false);
  put_functions(to, source, true);
  put_ratio(to, "FN", source->totals.of[FUNCTIONS]);
  for (size_t i = 0; i < source->lines.count; ++i) {
    fputs_unlocked("DA:", to);
    put_number(to, source->lines.items[i].number, ',');
    put_number(to, as_number(source->lines.items[i].count), '\n');
  }
  put_branches(to, source);
  put_ratio(to, "BR", source->totals.of[BRANCHES]);
  put_ratio(to, "L", source->totals.of[LINES]);
  fputs("end_of_record\n", to);
}

void write_lcov(const struct model *model, const char *path) {
  struct output_file file = create_output(path);
  for (size_t i = 0; i < model->sources.count; ++i) {
    show_writing(&file, "Writing lcov", i, model->sources.count);
    put_source(file.stream, &model->sources.items[i]);
  }
  commit_output(&file);
}
