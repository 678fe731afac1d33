// everprof which: the tests that ran a line, or that touch a patch.

#include "commands.h"

#include "named_source.h"
#include "patch/selection.h"
#include "report/build_model.h"
#include "report_options.h"
#include "support/text.h"

#include <unistd.h>

static const struct usage usage = {
    .arguments = "[DIR|FILE...] (SOURCE:LINE[-LINE] | --diff REF)",
    .summary = "Prints the tests that ran those lines, one name a line. The "
               "tests are\n"
               "those that 'everprof run' has recorded by name, in what "
               "'everprof report'\n"
               "can read.",
    .examples =
        "  everprof which profiles src/parser.c:120\n"
        "  everprof which profiles --diff origin/main\n"
        "  ctest -R \"$(everprof which --diff origin/main --format ctest)\""};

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

/// Returns false if every test is to be chosen.
static bool find_tests_of_patch(const struct request *request,
                                const struct model *model, patterns ignored,
                                test_set *tests) {
  struct selection it =
      select_tests(model, &request->paths, &request->base, ignored);
  if (it.doubt)
    warn("every test is chosen, since %s%s; if a file cannot matter, give it "
         "to --ignore",
         it.doubt,
         it.other_doubts ? g_strdup_printf(" (and %zu more)", it.other_doubts)
                         : "");
  else if (is_incomplete)
    warn("every test is chosen, since some counts have been left out");
  else if (has_outside(it.tests))
    warn("every test is chosen, since the patch touches code that ran outside "
         "any test, as in a shared fixture");
  *tests = it.tests;
  return !it.doubt && !is_incomplete && !has_outside(it.tests);
}

static void print_tests(enum filter filter, test_set tests) {
  strings names = {0};
  for (size_t i = has_outside(tests);
       tests && i < list_tests(tests)->tests.count; ++i)
    EP_APPEND(names, name_of_test(list_tests(tests)->tests.items[i]));
  print_filter(filter, names);
  free((void *)names.items);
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
  if (!add_tests_of_lines(&tests, source, location.lines))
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
    request->only_lines = location.lines;
  }
  // A test may be touched by code that reports leave out, such as its own.
  patterns ignored = {0};
  if (!location.source) {
    ignored =
        options.ignores_on_command_line ? request->paths.ignored : ignored;
    request->paths.wanted = NULL;
    request->paths.ignored = (patterns){0};
  }

  struct evidence *evidence = gather_evidence(request);
  if (!evidence)
    return EXIT_USAGE;
  const struct model *model = build_model(evidence, (struct model){0}, NULL);
  if (!all_tests() || all_tests() == test_named(OUTSIDE_TESTS))
    fail("no test has been recorded there; give 'everprof run' --per-test, or "
         "--test NAME");

  test_set tests =
      location.source ? tests_of_location(request, model, location) : 0;
  if (location.source ? !is_incomplete || options.filter == FILTER_NAMES
                      : find_tests_of_patch(request, model, ignored, &tests))
    print_tests(options.filter, tests);
  else if (options.filter == FILTER_NAMES)
    print_tests(options.filter, all_tests());
  else
    print_open_filter(options.filter);
  return is_incomplete ? EXIT_FINDINGS : 0;
}
