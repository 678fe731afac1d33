// everprof report: from profiles to coverage, with no binary named.

#include "../report/report.h"

static const char usage[] =
    "usage: everprof report [OPTION...] [DIR|FILE...]\n"
    "\n"
    "Reads the profiles, finds the executables and libraries that they came "
    "from, and\n"
    "shows the coverage of each. The programs may still be running. The "
    "default is\n"
    "the folder " DEFAULT_FOLDER
    " if there is one, or else the current folder.\n"
    "A file from --save, or a folder of those, can stand in for profiles.\n"
    "The status is 1 if a file or binary had to be left out or the threshold "
    "is\n"
    "missed, and 2 if there is no report.\n"
    "\n"
    "  --test NAME             the profiles that are of no test are of this "
    "one\n"
    "\n" OUTPUT_USAGE INPUT_USAGE "\n"
    "examples:\n"
    "  everprof report profiles --html coverage --sources src\n"
    "  everprof report shards/ --diff origin/main --fail-under-diff 80\n";

int report_command(int argc, char **argv) {
  struct report_options options =
      read_report_options(argc, argv, usage, REPORT);
  return make_report(options, argv + optind);
}
