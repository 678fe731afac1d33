// A report, from options to output: collect.c finds the profiles and modules,
// locate.c finds the binaries, merge.c merges, and render.c does the rest.

#ifndef EVERPROF_REPORT_H
#define EVERPROF_REPORT_H

#include "../installation.h"
#include "../profile/modules.h"

struct report_options {
  const char *html, *lcov, *json, *profdata; ///< Each is a path or null.
  const char *llvm, *path_equivalence;
  double least_lines; ///< In percent; negative for no threshold.
  strings sources, ignored, search_path, objects;
};

#define REPORT_USAGE                                                           \
  "  --html DIR              write a report for a browser\n"                   \
  "  --lcov FILE             write an lcov trace file\n"                       \
  "  --json FILE             write llvm-cov's JSON export\n"                   \
  "  --profdata FILE         keep the merged profile, as for PGO\n"            \
  "  --fail-under-lines N    fail if less than N percent of lines are "        \
  "covered\n"                                                                  \
  "  --sources PATH          only the sources in this file or folder\n"        \
  "  --ignore REGEX          not the sources whose paths match\n"              \
  "  --path-equivalence A,B  sources that were built in A are now in B\n"      \
  "  --search-path DIR       look below here for binaries that have moved\n"   \
  "  --object BINARY         include one that never ran, or is on stock's "    \
  "runtime\n"                                                                  \
  "  --llvm N                use this LLVM's tools\n"                          \
  "--sources, --ignore, --search-path and --object may be repeated.\n"

static inline bool asks_for_coverage(const struct report_options *options) {
  return options->html || options->lcov || options->json ||
         options->least_lines >= 0;
}

/// Reads the options of `report` or, given `folder`, of `run`.
struct report_options read_report_options(int argc, char **argv,
                                          const char *usage,
                                          const char **folder);

/// Profiles that one run of llvm-profdata can merge.
struct batch {
  uint64_t version;
  const struct module
      *correlated;      ///< The one module that they are of, or null.
  strings links, paths; ///< What llvm-profdata is given, and the user's names.
};

struct report {
  struct report_options options;
  struct installation installation;
  struct modules modules;
  LIST(struct batch) batches;
  const char **binaries; ///< For each module; null if it has not been found.
  const char *merged;    ///< The indexed profile.
  const char *tools; ///< The folder of the newest LLVM that has been needed.
  bool is_coverage;  ///< As opposed to PGO.
  size_t files_used;
  bool is_incomplete; ///< Something has been named, and left out.
};

/// Names what is left out of the report.
#define LEAVE_OUT(report, ...)                                                 \
  ((report)->is_incomplete = true, warn(__VA_ARGS__))

// The steps, in order.
void collect_profiles(struct report *report, strings paths);
void locate_binaries(struct report *report);
bool merge_profiles(struct report *report);
int render(struct report *report);

/// Does them all, for files and folders. Returns the exit status.
int make_report(struct report_options options, char **places);

#endif
