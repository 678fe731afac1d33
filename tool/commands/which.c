// everprof which: the tests that ran a line, or that touch a patch.

#include "commands.h"

#include "model/versions.h"
#include "patch/patch.h"
#include "report/build_model.h"
#include "report/report.h"
#include "report_options.h"
#include "support/text.h"

#include <unistd.h>

static const struct usage usage = {
    .arguments = "[DIR|FILE...] (SOURCE:LINE[-LINE] | --diff REF)",
    .summary = "Prints the tests that ran those lines, one name a line. The "
               "tests are\n"
               "those that 'everprof run --test' has recorded, in what "
               "'everprof report'\n"
               "can read.",
    .examples = "  everprof which profiles src/parser.c:120\n"
                "  everprof which profiles --diff origin/main"};

struct location {
  const char *source; ///< Null if the text is no location.
  struct line_range lines;
};

static struct location parse_location(const char *text) {
  const char *colon = strrchr(text, ':');
  if (!colon || colon == text || !g_ascii_isdigit(colon[1]))
    return (struct location){0};
  char *end;
  uint64_t first = strtoull(colon + 1, &end, 10), last = first;
  if (*end == '-' && g_ascii_isdigit(end[1]))
    last = strtoull(end + 1, &end, 10);
  if (*end || !first || first > last || last > MAX_LINE)
    return (struct location){0};
  return (struct location){g_strdup_printf("%.*s", (int)(colon - text), text),
                           {(uint32_t)first, (uint32_t)last}};
}

/// By its path from here or from the root, or else by the end of its path.
static const struct source *find_named(const struct model *model,
                                       const struct paths *paths,
                                       const char *name) {
  const struct source *found =
      source_for(model, find_source(paths, absolute(name)));
  if (!found)
    found = source_for(
        model, find_source(paths, g_strdup_printf("%s/%s", paths->root, name)));
  if (found)
    return found;
  const char *ending = g_strdup_printf("/%s", name);
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *it = &model->sources.items[i];
    if (!g_str_has_suffix(it->path, ending))
      continue;
    if (found)
      fail("'%s' could be '%s' or '%s'; give more of its path", name,
           found->file->name, it->file->name);
    found = it;
  }
  if (!found)
    fail("no module has code from '%s'; 'everprof report --files' lists the "
         "sources",
         name);
  return found;
}

/// Returns whether any of the lines is code.
static bool add_lines(test_set *tests, const struct source *source,
                      struct line_range lines) {
  size_t first = first_line_from(source, lines.first),
         end = first_line_from(source, lines.last + 1);
  for (size_t i = first; i < end; ++i)
    add_tests(tests, source->lines.items[i].tests);
  return first < end;
}

/// Where there is text on only the other side of a patch, the code on both
/// sides of the gap is touched, unless the gap is between functions.
static void add_neighbours(test_set *tests, const struct source *source,
                           uint32_t above) {
  bool is_in_function = false;
  for (size_t i = 0; i < source->functions.count; ++i)
    is_in_function |= source->functions.items[i].start.line <= above &&
                      above < source->functions.items[i].last_line;
  size_t next = first_line_from(source, above + 1);
  if (is_in_function && next)
    add_tests(tests, source->lines.items[next - 1].tests);
  if (is_in_function && next < source->lines.count)
    add_tests(tests, source->lines.items[next].tests);
}

static void add_side(test_set *tests, const struct source *source,
                     struct change *change, enum side side, const char *text) {
  count_like_clang(change, side, text);
  for (size_t i = 0; i < change->hunks.count; ++i) {
    struct stretch it = change->hunks.items[i].sides[side];
    if (it.count)
      add_lines(tests, source,
                (struct line_range){it.first, it.first + it.count - 1});
    else
      add_neighbours(tests, source, it.first);
  }
}

static const struct source *changed_source(const struct request *request,
                                           const struct model *model,
                                           const char *name) {
  return name ? source_for(model,
                           find_source(&request->paths,
                                       g_strdup_printf(
                                           "%s/%s", request->base.top, name)))
              : NULL;
}

/// Saved reports may have measured the base, as when they are to choose the
/// tests for a patch.
static bool add_side_before(test_set *tests, const struct request *request,
                            const struct model *model, struct change *change) {
  const struct source *source =
      changed_source(request, model, change->names[BEFORE]);
  if (!source || !source->file->version)
    return false;
  const char *text = copy_from_base(&request->base, change->names[BEFORE]);
  if (!is_version(text, source->file->version))
    return false;
  add_side(tests, source, change, BEFORE, text);
  return true;
}

static test_set tests_of_patch(const struct request *request,
                               const struct model *model) {
  test_set tests = 0;
  changes all = find_changes(&request->base, &request->paths);
  for (struct change *it = all.items; it < all.items + all.count; ++it) {
    const struct source *source =
        changed_source(request, model, it->names[AFTER]);
    if (add_side_before(&tests, request, model, it) || !source)
      continue;
    add_side(&tests, source, it, AFTER, source->path);
    is_incomplete |= source->file->has_changed;
  }
  return tests;
}

static test_set tests_of_location(const struct request *request,
                                  const struct model *model,
                                  struct location location) {
  test_set tests = 0;
  const struct source *source =
      find_named(model, &request->paths, location.source);
  if (source->file->has_changed)
    leave_out(
        "'%s' has changed since it was measured, so these are the tests of "
        "that line as it was; check out that version, or build and run again",
        shortened(source->path));
  if (!add_lines(&tests, source, location.lines))
    fail("there is no code at %s:%s; choose a line that a report gives a count",
         location.source,
         describe_ranges((line_ranges){&location.lines, .count = 1}));
  return tests;
}

int which_command(char **argv) {
  struct report_options options = read_report_options(argv, &usage, WHICH);
  struct request *request = &options.request;
  strings *inputs = &request->inputs;
  *inputs = options.arguments;
  struct location location =
      inputs->count ? parse_location(inputs->items[inputs->count - 1])
                    : (struct location){0};
  if (location.source)
    --inputs->count;
  else if (!request->base.ref)
    fail("name a line, such as src/a.c:12, or give --diff; see 'everprof which "
         "--help'");
  // What a report leaves out has run all the same.
  request->paths.rules.ignores_markers = request->paths.keeps_old_versions =
      true;
  if (location.source && !access(location.source, F_OK)) {
    request->paths.wanted = NULL;
    want_sources(&request->paths, location.source, NULL);
  }

  struct evidence *evidence = gather_evidence(request);
  if (!evidence)
    return EXIT_USAGE;
  // A change to a macro or to a label matters to the tests that have run it.
  const struct model *model = build_model(
      evidence, (struct model){.wants_all_text = !location.source}, NULL);
  if (!are_tests_known())
    fail("no test has been recorded there; run each with 'everprof run --test "
         "NAME'");

  test_set tests = location.source ? tests_of_location(request, model, location)
                                   : tests_of_patch(request, model);
  for (size_t i = 0; tests && i < list_tests(tests)->tests.count; ++i)
    puts(name_of_test(list_tests(tests)->tests.items[i]));
  return is_incomplete ? EXIT_FINDINGS : 0;
}
