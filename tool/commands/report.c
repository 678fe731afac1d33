// everprof report: from profiles to coverage, with no binary named.

#include "../report/report.h"

#include "../output.h"
#include "../profile/places.h"
#include "../scratch.h"

static const char usage[] =
    "usage: everprof report [OPTION...] [DIR|FILE...]\n"
    "\n"
    "Merges the profiles, finds the executables and libraries that they came "
    "from, and\n"
    "shows the coverage of each. The programs may still be running. The "
    "default is\n"
    "the folder " DEFAULT_FOLDER
    " if there is one, or else the current folder.\n"
    "The status is 1 if a file or binary had to be left out or the threshold "
    "is\n"
    "missed, and 2 if there is no report.\n"
    "\n" REPORT_USAGE "\n"
    "examples:\n"
    "  everprof report profiles --html coverage --sources src\n"
    "  everprof report from-ci/ --search-path build --lcov lcov.info\n";

static void keep_profile(const struct report *report, const char *path) {
  static struct reader reader;
  if (open_reader(&reader, report->merged))
    fail("cannot read the merged profile: %s", reader.error);
  struct output_file file = create_output(path);
  copy_piece(&reader, &(struct piece){.profile.length = reader.size},
             file.stream, &(uint64_t){0});
  if (reader.error)
    fail("cannot read the merged profile: %s", reader.error);
  commit_output(&file);
  close_reader(&reader);
}

static int finish_pgo(const struct report *report) {
  const struct report_options *options = &report->options;
  size_t modules = report->modules.list.count;
  say("PGO profiles of %zu module%s, in %zu file%s; %s", modules,
      plural(modules), report->files_used, plural(report->files_used),
      options->profdata ? format("merged into %s", options->profdata)
                        : "--profdata merges them for clang");
  if (!asks_for_coverage(options))
    return 0;
  warn("PGO profiles have no line coverage; build with --mode coverage for "
       "that");
  return EXIT_USAGE;
}

int make_report(struct report_options options, char **places) {
  struct report report = {.options = options,
                          .installation = find_installation()};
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
  if (!merge_profiles(&report)) {
    warn("no profile is left to report on");
    return EXIT_USAGE;
  }
  if (options.profdata)
    keep_profile(&report, options.profdata);
  int status = report.is_coverage ? render(&report) : finish_pgo(&report);
  return worse(status, report.is_incomplete ? EXIT_FINDINGS : 0);
}

int report_command(int argc, char **argv) {
  struct report_options options = read_report_options(argc, argv, usage, NULL);
  return make_report(options, optind < argc ? argv + optind : default_places());
}
