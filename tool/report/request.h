// What a report is to be made of, and what it is to write.

#ifndef EVERPROF_REPORT_REQUEST_H
#define EVERPROF_REPORT_REQUEST_H

#include "formats/formats.h"
#include "patch/git.h"

/// A file or folder of binaries that the user has named.
struct binary_place {
  const char *path;
  const char *origin; ///< What a message calls its option.
  /// It is from everprof.ini, which a job with only saved reports may share.
  bool needs_profiles;
};

typedef EP_LIST(struct binary_place) binary_places;

struct request {
  strings inputs;     ///< Files and folders of profiles, or of saved reports.
  const char *folder; ///< Where to look if there are none, or null.
  binary_places objects, search_path;
  const char *test; ///< The name for profiles that are of no test, or null.
  bool wants_tests; ///< Each line is to have the tests that ran it.
  /// If it is set, only these lines of the wanted sources need their counts,
  /// and no function its name.
  struct line_range only_lines;
  const char *llvm; ///< The major version whose tools to use, or null.
  struct paths paths;

  /// Each is a path, "-" for standard output, or null.
  const char *html, *lcov, *json, *cobertura, *sonarqube, *markdown, *summary;
  const char *save, *profdata;
  bool has_relative_paths; ///< In lcov.
  struct detail detail;
  thresholds thresholds;
  struct base base;     ///< Zeros without --diff.
  const char *baseline; ///< A saved report, or null.
  /// It saves a part of a report, to which the thresholds of the whole do not
  /// apply.
  bool may_be_shard;
};

/// Whether a file or a threshold is asked for that PGO profiles cannot give.
static inline bool asks_for_coverage(const struct request *request) {
  return request->html || request->lcov || request->json ||
         request->cobertura || request->sonarqube || request->markdown ||
         request->summary || request->save || request->thresholds.count ||
         request->baseline;
}

static inline bool asks_for_result(const struct request *request) {
  return asks_for_coverage(request) || request->profdata;
}

#endif
