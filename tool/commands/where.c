// everprof where: the calls that were begun and never finished.

#include "where.h"

#include "commands.h"
#include "formats/stacks.h"
#include "report/inputs.h"
#include "report/reruns.h"
#include "report/stops.h"
#include "report_options.h"
#include "support/subprocess.h"
#include "support/terminal.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct usage usage = {
    .arguments = "[DIR|FILE...]",
    .summary =
        "Lists the calls that were begun and never finished, innermost first: "
        "where a\n"
        "program is, or where it was when it was killed. Of tests by name, it "
        "looks only\n"
        "at those that have not ended properly, unless --test names one.",
    .examples = "  everprof where\n"
                "  everprof where profiles --test Queue.Drains"};

/// What a report leaves out is on the stack all the same.
static void look_at_all_sources(struct request *request) {
  request->paths.wanted = NULL;
  request->paths.ignored = (patterns){0};
  request->paths.rules =
      (struct exclusion_rules){.ignores_markers = true, .is_quiet = true};
  request->paths.keeps_old_versions = true;
}

static void explain(const struct stops *stops, const struct request *request) {
  uint64_t left = 0;
  bool has_stacks = false, has_hits = false;
  for (size_t i = 0; i < stops->list.count; ++i) {
    left += stops->list.items[i].left_calls;
    has_stacks |= stops->list.items[i].stacks.count;
    has_hits |= stops->list.items[i].has_hits;
  }
  if (has_stacks && (left || has_hits))
    say("%s", "");
  if (!has_stacks)
    say(stops->has_scenes || request->test
            ? "No call is open."
            : "Every test has ended properly; --test looks into one.");
  if (left)
    say("%" PRIu64 " call%s left by an exception, longjmp or exit; --all lists "
        "those too.",
        left, left == 1 ? " was" : "s were");
  if (has_hits)
    say("Hit counters show a call only if none on its line has ever finished.");
}

int where_command(char **argv) {
  struct report_options options = read_report_options(argv, &usage, WHERE);
  struct request *request = &options.request;
  request->inputs = options.arguments;
  look_at_all_sources(request);
  strings places = places_of(request);
  struct inputs found = find_inputs(request, places);
  if (!found.recorded.profiles.count && !found.recorded.tests.count)
    fail(found.saved.count
             ? "a saved report, as in '%s', has no calls; give the profiles"
             : "there is no *.profraw in '%s'; name the folder of the profiles",
         *places.items);
  drop_replaced_runs(&found.recorded.tests);
  struct stops stops = find_stops(request, found.recorded, options.lists_all);
  if (request->test && !stops.has_scenes)
    fail(
        "there is no test '%s' in '%s', or it has ended properly and its tests "
        "have names of their own; 'everprof which' lists the tests of a line",
        request->test, *places.items);
  if (stops.module_without_sites)
    leave_out(
        "'%s' does not list all its calls; build it again, with measured lines",
        stops.module_without_sites);
  if (options.format == FORMAT_JSON) {
    write_stacks_as_json(&stops);
  } else {
    show_stacks(&stops, SIZE_MAX);
    explain(&stops, request);
  }
  return is_incomplete ? EXIT_FINDINGS : 0;
}

/// What goes wrong here is for the report to say, so a helper does it in
/// silence.
void show_first_calls(struct request request, struct recorded recorded) {
  enum { FEW = 10 };
  pid_t helper = fork_helper();
  if (helper) {
    TEMP_FAILURE_RETRY(waitpid(helper, NULL, 0));
    return;
  }
  says_on_stderr = false;
  dup2(STDERR_FILENO, STDOUT_FILENO);
  if (!freopen("/dev/null", "w", stderr))
    _exit(EXIT_USAGE);
  look_at_all_sources(&request);
  struct stops stops = find_stops(&request, recorded, false);
  for (size_t i = 0; i < stops.list.count; ++i)
    if (stops.list.items[i].stacks.count) {
      say("everprof: these calls were begun and never finished:");
      if (show_stacks(&stops, FEW))
        say("'everprof where %s' lists the rest.", shell_word(request.folder));
      break;
    }
  fflush(stdout);
  _exit(0);
}
