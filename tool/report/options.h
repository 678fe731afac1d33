// The options that `run` and `report` share.

#ifndef EVERPROF_REPORT_OPTIONS_H
#define EVERPROF_REPORT_OPTIONS_H

#include "../coverage/paths.h"

struct report_options {
  /// Each is a path, "-" for standard output, or null.
  const char *html, *lcov, *json, *profdata;
  const char *llvm;
  double least_lines; ///< In percent; negative for no threshold.
  struct paths paths;
  strings search_path, objects;
};

#define REPORT_USAGE                                                           \
  "  --html DIR              write a report for a browser\n"                   \
  "  --lcov FILE             write an lcov trace file\n"                       \
  "  --json FILE             write JSON in the shape of llvm-cov's export\n"   \
  "  --profdata FILE         write the merged profile, as for PGO\n"           \
  "  --fail-under-lines N    fail if less than N percent of lines are "        \
  "covered\n"                                                                  \
  "  --sources PATH          only the sources in this file or folder\n"        \
  "  --ignore REGEX          not the sources whose paths match\n"              \
  "  --path-equivalence A,B  sources that were built in A are now in B\n"      \
  "  --search-path DIR       look below here for binaries that have moved\n"   \
  "  --object BINARY|DIR     include binaries that never ran, or are on "      \
  "stock's runtime\n"                                                          \
  "  --llvm N                use this LLVM's tools\n"                          \
  "An output named - goes to standard output. From --sources to --object, "    \
  "options\nmay be repeated.\n"

static inline bool asks_for_coverage(const struct report_options *options) {
  return options->html || options->lcov || options->json ||
         options->least_lines >= 0;
}

/// Reads the options of `report` or, given `folder`, of `run`.
struct report_options read_report_options(int argc, char **argv,
                                          const char *usage,
                                          const char **folder);

#endif
