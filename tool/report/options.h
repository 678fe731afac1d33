// The options that `run`, `report` and `which` share. They come from the
// command line, or else from everprof.ini.

#ifndef EVERPROF_REPORT_OPTIONS_H
#define EVERPROF_REPORT_OPTIONS_H

#include "../coverage/gates.h"
#include "../formats/formats.h"
#include "../git.h"
#include "config.h"

/// Tells `run --test` the folder of the `run` that it is under.
#define RUN_VARIABLE "EVERPROF_RUN_DIR"

enum command { RUN = 1, REPORT = 2, WHICH = 4 };

struct report_options {
  /// Each is a path, "-" for standard output, or null.
  const char *html, *lcov, *json, *cobertura, *markdown, *save, *profdata;
  struct detail detail;
  struct thresholds thresholds;
  struct base base; ///< Zeros without --diff.
  const char *llvm, *folder, *test;
  bool is_report_asked_for; ///< By the command line, and not only by the file.
  struct paths paths;
  strings search_path, objects;
  /// Those from everprof.ini that name a binary or a folder. A job that has no
  /// binaries can still use that file, so they are checked late.
  settings unchecked;
};

#define OUTPUT_USAGE                                                           \
  "outputs, of which one can be - for standard output:\n"                      \
  "  --html DIR              a report for a browser\n"                         \
  "  --lcov FILE             an lcov trace file\n"                             \
  "  --cobertura FILE        Cobertura's XML\n"                                \
  "  --json FILE             JSON in the shape of llvm-cov's export\n"         \
  "  --markdown FILE         a job's summary, or a comment in a review\n"      \
  "  --save FILE             all of it, to be merged later without binaries\n" \
  "  --profdata FILE         the merged profile, as for PGO\n"                 \
  "  --files                 a row for each source\n"                          \
  "  --uncovered             the same, with the lines that never ran\n"        \
  "  --diff REF              the coverage of what has changed since git's "    \
  "REF\n"                                                                      \
  "\n"                                                                         \
  "thresholds, in percent:\n"                                                  \
  "  --fail-under-lines N\n"                                                   \
  "  --fail-under-functions N\n"                                               \
  "  --fail-under-branches N\n"                                                \
  "  --fail-under-mcdc N\n"                                                    \
  "  --fail-under-diff N     of the changed lines\n"                           \
  "  --fail-under-file-lines N  of the lines of each source\n"                 \
  "\n"

#define INPUT_USAGE                                                            \
  "what to report on; the first five can be repeated:\n"                       \
  "  --sources PATH          only the sources in this file or folder\n"        \
  "  --ignore REGEX          not the sources whose paths match\n"              \
  "  --path-equivalence A,B  sources that were built in A are now in B\n"      \
  "  --search-path DIR       look below here for binaries that have moved\n"   \
  "  --object BINARY|DIR     include binaries that never ran, or are on "      \
  "stock's runtime\n"                                                          \
  "  --no-markers            count what LCOV_EXCL_ and GCOVR_EXCL_ exclude\n"  \
  "  --root DIR              what paths are relative to; the default is the "  \
  "checkout\n"                                                                 \
  "  --llvm N                use this LLVM's tools\n"                          \
  "  --config FILE           read options there, and not in the "              \
  "nearest " CONFIG_NAME "\n"                                                  \
  "  --no-config             read no such file\n"

/// Whether a file or a threshold is asked for that PGO profiles cannot give.
bool asks_for_coverage(const struct report_options *options);

static inline bool asks_for_result(const struct report_options *options) {
  return asks_for_coverage(options) || options->profdata;
}

/// Leaves `optind` at the first argument that is no option.
struct report_options read_report_options(int argc, char **argv,
                                          const char *usage,
                                          enum command command);

/// Fails if one of the `unchecked` is missing, or else adds it to its list.
void check_binary_places(struct report_options *options);

#endif
