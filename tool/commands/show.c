// everprof show: a source with its counts, in the terminal.

#include "commands.h"

#include "model/unbuilt.h"
#include "named_source.h"
#include "report/build_model.h"
#include "report/warnings.h"
#include "report_options.h"
#include "support/terminal.h"

#include <inttypes.h>
#include <unistd.h>

static const struct usage usage = {
    .arguments = "[DIR|FILE...] SOURCE",
    .summary = "Prints a source with the count of each line, from what "
               "'everprof report'\n"
               "can read. A line that never ran is marked !, and one with a "
               "branch that\n"
               "is not covered is marked ~. On a terminal they have colours "
               "too, unless\n"
               "NO_COLOR is set.",
    .examples = "  everprof show src/parser.c\n"
                "  everprof show all.db parser.c"};

enum look { PLAIN, COVERED, PARTLY_COVERED, MISSED };

struct row {
  enum look look;
  char count[24];
  struct ratio branches;
};

struct printer {
  const struct source *source;
  line_ranges unbuilt;
  size_t next_line, next_branch;
};

static struct row describe_line(struct printer *self, uint32_t number) {
  const struct source *source = self->source;
  struct row row = {0};
  for (; self->next_branch < source->branches.count &&
         source->branches.items[self->next_branch].range.start.line <= number;
       ++self->next_branch)
    add_ratio(&row.branches,
              ratio_of(&source->branches.items[self->next_branch].outcomes));
  if (self->next_line < source->lines.count &&
      source->lines.items[self->next_line].number == number) {
    uint64_t count = source->lines.items[self->next_line++].count;
    row.look = !count                                  ? MISSED
               : row.branches.hit < row.branches.found ? PARTLY_COVERED
                                                       : COVERED;
    snprintf(row.count, sizeof row.count,
             count == UNCOUNTED ? "ran" : "%" PRIu64, count);
  } else if (has_line(self->unbuilt, number)) {
    row = (struct row){MISSED, .count = "unbuilt"};
  } else if (is_left_out(source->file->left_out, number, EXCLUDES_ALL)) {
    row = (struct row){PLAIN, .count = "excluded"};
  }
  return row;
}

static void print_line(uint32_t number, struct row row, struct bytes line,
                       bool has_colour) {
  static const char marks[] = "  ~!", *const colours[] = {"0", "32", "33",
                                                          "31"};
  // A null byte becomes U+FFFD too.
  g_autofree char *text = g_utf8_make_valid(
      line.size ? (const char *)line.start : "", (gssize)line.size);
  g_auto(GStrv) parts = g_strsplit(text, "\t", -1);
  for (char **part = parts; *part; ++part)
    make_printable(*part);
  g_autofree char *printable = g_strjoinv("\t", parts);
  if (has_colour)
    printf("\33[%sm", colours[row.look]);
  printf("%5u %c%9s | %s", number, marks[row.look], row.count, printable);
  if (row.look == PARTLY_COVERED)
    printf("  [%" PRIu64 " of %" PRIu64 " branches]", row.branches.hit,
           row.branches.found);
  puts(has_colour ? "\33[0m" : "");
}

static line_ranges find_unbuilt_lines(const struct model *model,
                                      const struct paths *paths,
                                      const struct source_path *file) {
  unbuilt_functions all = {0};
  const char *fault =
      find_unbuilt(model, paths, (source_paths){&file, .count = 1}, &all);
  if (fault)
    warn("functions that were not built are not marked, since %s", fault);
  line_ranges lines = {0};
  for (size_t i = 0; i < all.count; ++i)
    if (all.items[i].cause != LEFT_OUT_BY_IF)
      add_line_ranges(&lines, all.items[i].code);
  free(all.items);
  return lines;
}

int show_command(char **argv) {
  struct report_options options = read_report_options(argv, &usage, SHOW);
  struct request *request = &options.request;
  request->inputs = options.arguments;
  if (!request->inputs.count)
    fail("name a source; see 'everprof show --help'");
  const char *name = request->inputs.items[--request->inputs.count];
  struct evidence *evidence = gather_evidence(request);
  if (!evidence)
    return EXIT_USAGE;
  const struct model *model = build_model(evidence, (struct model){0}, NULL);
  const struct source *source = find_named(model, &request->paths, name);
  struct text text = read_text(source->path);
  if (text.fault)
    fail("cannot read '%s': %s; if it has moved, say where with "
         "--path-equivalence",
         source->path, text.fault);

  const char *no_colour = getenv("NO_COLOR");
  bool has_colour = isatty(STDOUT_FILENO) && !(no_colour && *no_colour) &&
                    g_strcmp0(getenv("TERM"), "dumb") != 0;
  struct printer printer = {source, .unbuilt = find_unbuilt_lines(
                                        model, &request->paths, source->file)};
  end_progress();
  for (uint32_t line = 1; line <= text.lines.count; ++line)
    print_line(line, describe_line(&printer, line), line_of(&text, line),
               has_colour);
  check_versions(
      &(struct model){.sources = {(struct source *)source, .count = 1}});
  return is_incomplete ? EXIT_FINDINGS : 0;
}
