#include "report.h"

#include "../formats/formats.h"
#include "../output.h"
#include "../profile/places.h"

#include <inttypes.h>

static int finish_pgo(const struct report *report) {
  const struct report_options *options = &report->options;
  size_t modules = report->modules.list.count, files = report->inputs.count;
  say("PGO profiles of %zu module%s, in %zu file%s; %s", modules,
      plural(modules), files, plural(files),
      options->profdata ? format("merged into %s", options->profdata)
                        : "--profdata merges them for clang");
  if (!asks_for_coverage(options))
    return 0;
  warn("PGO profiles have no line coverage; build with --mode coverage for "
       "that");
  return EXIT_USAGE;
}

static int check_threshold(struct ratio lines, double least) {
  // The margin is for a threshold such as 33.3, which no double is exactly.
  if (100.0 * (double)lines.hit >= least * (double)lines.found - 1e-6)
    return 0;
  warn("%" PRIu64 " of %" PRIu64
       " lines are covered, and %s is under the %g%% of --fail-under-lines",
       lines.hit, lines.found, percentage(lines), least);
  return EXIT_FINDINGS;
}

static int report_coverage(struct report *report) {
  const struct report_options *options = &report->options;
  static struct model model;
  model.wants_segments = options->html || options->json;
  fill_model(report, &model);
  show_progress("Uniting sources", 0, 0);
  finish_model(&model);
  if (!model.sources.count) {
    warn(model.modules.count
             ? "the filters leave no source file; loosen --sources or --ignore"
             : "no binary is left to report on");
    return EXIT_USAGE;
  }

  show_summary(&model);
  if (!options->paths.wanted.count)
    mention_outside_sources(&model);
  const struct build *build =
      options->llvm ? find_build(report->installation, options->llvm)
                    : report->installation.builds;
  if (options->lcov)
    write_lcov(&model, options->lcov);
  if (options->json)
    write_llvm_json(&model, options->json, build->llvm);
  if (options->html)
    report->is_incomplete |= !write_html(&model, options->html, build);
  return check_threshold(model.totals.of[LINES], options->least_lines);
}

int make_report(struct report_options options, char **places) {
  static struct report report;
  report =
      (struct report){.options = options, .installation = find_installation()};
  strings paths = {0};
  report.is_incomplete = !find_profiles(places, &paths);
  if (!paths.count) {
    warn("there is no *.profraw in '%s'; 'everprof doctor' shows whether the "
         "programs are instrumented",
         *places);
    return EXIT_USAGE;
  }
  collect_profiles(&report, paths);
  locate_binaries(&report);
  if (!report.inputs.count) {
    warn("no profile is left to report on");
    return EXIT_USAGE;
  }
  int status = 0;
  if (options.profdata && !write_profdata(&report)) {
    warn("no profile is left for --profdata");
    status = EXIT_USAGE;
  }
  if (report.is_coverage)
    status = worse(status, report_coverage(&report));
  else if (!status)
    status = finish_pgo(&report);
  return worse(status, report.is_incomplete ? EXIT_FINDINGS : 0);
}
