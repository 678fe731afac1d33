// everprof report: from profiles to coverage, with no binary named.

#include "commands.h"

#include "report/report.h"
#include "report_options.h"

static const struct usage usage = {
    .arguments = "[DIR|FILE...]",
    .summary =
        "Reads the profiles, finds the executables and libraries that they "
        "came\n"
        "from, and shows the coverage of each. The programs may still be "
        "running.\n"
        "The default is the folder that 'everprof run' uses, or else the "
        "current\n"
        "one. A file from --save, or a folder of those, can stand in for "
        "profiles.\n"
        "One output can be - for standard output. The status is 1 if something "
        "is\n"
        "left out or a threshold is missed, and 2 if there is no report.",
    .examples =
        "  everprof report profiles --html coverage --sources src\n"
        "  everprof report shards/ --diff origin/main --fail-under-diff 80"};

int report_command(char **argv) {
  struct report_options options = read_report_options(argv, &usage, REPORT);
  options.request.inputs = options.arguments;
  return make_report(&options.request);
}
