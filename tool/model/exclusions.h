// What the user has left out of a source. That is done by patterns, or by the
// comments of lcov and gcovr, for which LCOV_, GCOV_ and GCOVR_ are the same:
//
//   LCOV_EXCL_LINE                    this line
//   LCOV_EXCL_START, LCOV_EXCL_STOP   from the first, up to the second's line
//   LCOV_EXCL_BR_LINE, and so on      likewise, but only branches
//   GCOVR_EXCL_FUNCTION               the function whose heading is here
//   GCOVR_EXCL_BR_SOURCE              the outcome that leads to this line
//   GCOVR_EXCL_BR_WITHOUT_HIT: 2/4    up to two missed outcomes of this line

#ifndef EVERPROF_MODEL_EXCLUSIONS_H
#define EVERPROF_MODEL_EXCLUSIONS_H

#include "line_ranges.h"
#include "support/index_table.h"
#include "support/text.h"

#include <regex.h>

/// An extended regular expression from the user.
struct pattern {
  regex_t regex;
  const char *text, *origin; ///< For messages.
  bool has_matched;
};

typedef EP_LIST(struct pattern *) patterns;

/// Returns false if the text is no such expression.
bool add_pattern(patterns *all, const char *text, const char *origin);

/// Whether any matches. Each one that does is marked.
bool matches(patterns all, const char *text);

/// Saved reports have these numbers.
enum exclusion {
  EXCLUDES_ALL,
  EXCLUDES_BRANCHES,
  EXCLUDES_FUNCTION, ///< The lines on which it may start.
  EXCLUDES_WAY_IN,
  EXCLUDES_MISSED_OUTCOMES,
  // The rest are by patterns, and not by markers.
  MATCHES_LINE,
  MATCHES_BRANCHES,
  EXCLUSIONS
};

struct marker {
  const char *name;
  uint32_t line;
  enum exclusion exclusion;
  struct line_range lines;
  uint32_t most_missed; ///< For EXCLUDES_MISSED_OUTCOMES.
};

struct exclusions {
  line_ranges of[EXCLUSIONS];
  /// They are known only if the text has been read. They are sorted by line.
  EP_LIST(struct marker) markers;
};

struct exclusion_rules {
  bool ignores_markers, is_quiet;
  patterns lines, branches, functions;
};

/// A marker that makes no sense excludes nothing, and is named unless markers
/// are ignored, or the rules are quiet.
struct exclusions find_exclusions(const char *path, struct bytes file,
                                  const struct exclusion_rules *rules);

/// The exclusions that are in force in a source, and what they have been of use
/// for.
struct left_out {
  line_ranges of[MATCHES_LINE];
  struct table used; ///< By line and exclusion.
};

/// Adds to those that are in force.
void put_in_force(struct left_out *self, const struct exclusions *exclusions,
                  bool ignores_markers);

/// What excludes all of a line excludes its branches too.
bool is_left_out(const struct left_out *self, uint32_t line,
                 enum exclusion what);

/// The same, for a caller that has something there to leave out.
bool take_out(struct left_out *self, uint32_t line, enum exclusion what);

/// Whether anything has been taken out on account of the marker.
bool has_been_used(const struct left_out *self, const struct marker *marker);

#endif
