// The coverage model: the one structure from which the summary, every format
// and every threshold are computed. docs/reports.md says what its numbers mean.
//
//   model
//     module          a binary, with the totals that it has by itself
//     source          a file, with what all modules say of it together
//       line, segment, branch
//       decision      of MC/DC, with its conditions
//       function      a place in the source
//         instantiation   one compiled form of it, with its regions
//
// Each module's counts are laid against its own mapping, which gives
// instantiations. Sources are made by uniting those by place. Any count may be
// UNCOUNTED.

#ifndef EVERPROF_MODEL_MODEL_H
#define EVERPROF_MODEL_MODEL_H

#include "paths.h"
#include "profile/counts.h"
#include "support/index_table.h"

#include "mapping/line_marks.h"
#include "support/text.h"

/// The end is just past the text. Columns count bytes, from 1.
struct range {
  struct ep_position start, end;
};

/// In place of a column.
#define END_OF_LINE UINT32_MAX

enum measure {
  LINES,
  FUNCTIONS,
  BRANCHES, ///< Each outcome counts, so most branches count twice.
  CONDITIONS,
  REGIONS,
  INSTANTIATIONS, ///< Those with different names.
  MEASURES
};

struct ratio {
  uint64_t hit, found;
};

static inline void add_ratio(struct ratio *sum, struct ratio more) {
  sum->hit += more.hit;
  sum->found += more.found;
}

struct totals {
  struct ratio of[MEASURES];
};

/// How often a condition was true, and how often false. A constant one, or a
/// `case`, has only one outcome, or none.
struct outcomes {
  uint64_t counts[2];
  bool is_possible[2];
};

enum { WHEN_TRUE, WHEN_FALSE };

static inline bool has_outcome(const struct outcomes *outcomes) {
  return outcomes->is_possible[WHEN_TRUE] || outcomes->is_possible[WHEN_FALSE];
}

static inline struct ratio ratio_of(const struct outcomes *outcomes) {
  struct ratio ratio = {0};
  for (int side = WHEN_TRUE; side <= WHEN_FALSE; ++side)
    if (outcomes->is_possible[side])
      add_ratio(&ratio, (struct ratio){outcomes->counts[side] != 0, 1});
  return ratio;
}

/// Some text in the definition of a function, or of a macro that it uses.
struct spelling {
  const struct source_path *source;
  struct range range;
};

struct condition {
  struct spelling spelling;
  bool is_constant; ///< It does not count, since it cannot change the result.
  /// Two test vectors show that it alone can change the result.
  bool is_covered;
  /// For false and for true: 1 more than the index of the later condition that
  /// follows, or 0 if that is the result. Older saved reports have only zeros.
  uint32_t next[2];
};

struct decision {
  struct range range;
  uint32_t file; ///< As a region's. In a source, it is 0.
  EP_LIST(struct condition) conditions; ///< In the order of evaluation.
  /// The test vectors that have run, sorted. Each has the result, 'F' or 'T',
  /// and then for each condition one of those, or '-' if it was not evaluated.
  EP_LIST(char *) vectors;
  uint64_t logic; ///< A hash of how the conditions lead to each other.
};

struct region {
  struct range range;
  /// Only a branch has more than the first count.
  struct outcomes outcomes;
  enum ep_region_kind kind; ///< Never a decision.
  uint32_t file, expanded_file;
  test_set tests; ///< Those in which its first count is not 0.
};

/// A function's own text, or one use of a macro or an included file in it.
struct function_file {
  const struct source_path *source;
  uint32_t first_region, region_count;
  /// The region that expands to it, which is in an earlier file; or EP_NONE.
  uint32_t expansion;
};

struct instantiation {
  char *name; ///< Mangled. A local function's starts with its file's.
  uint64_t name_hash;
  /// Equal for those that differ only in their counts, or in being unused.
  uint64_t key;
  /// The compiler has not emitted it, and has given it one region.
  bool is_unused;
  /// Line marks say which of its lines are code. Without them, its lines are
  /// derived from its regions.
  bool has_marks;
  bool has_derived_branch;             ///< Despite its marks.
  EP_LIST(struct function_file) files; ///< The first has the function itself.
  EP_LIST(struct region) regions;      ///< By file. There is at least one.
  EP_LIST(struct decision) decisions;
};

typedef EP_LIST(struct instantiation *) instantiations;

struct function_name {
  const char *name;
  uint64_t hash, count;
};

struct function {
  struct ep_position start;
  uint32_t last_line;
  uint64_t count;
  EP_LIST(struct function_name) names; ///< Build variants may share one.
  instantiations instantiations;
};

struct line {
  uint32_t number;
  test_set tests;
  uint64_t count;
};

/// The text from one position to the next segment's.
struct text_segment {
  struct ep_position start;
  uint64_t count;
  bool is_code;   ///< If not, the count is 0.
  bool is_entry;  ///< A region starts here, as opposed to going on.
  bool is_gap;    ///< It lies between statements.
  test_set tests; ///< Only on the way to lines, and not in a source.
};

struct branch {
  /// In its function's own text; for one in a macro, of that macro's name.
  struct range range;
  struct spelling spelling;
  struct outcomes outcomes;
  enum ep_region_kind kind;
  bool is_in_macro;
  uint32_t number; ///< Orders those that have the same range.
};

/// Each list is in the order of the text, and lacks what markers exclude.
struct source {
  const char *path; ///< Absolute, with no "." or "..". It need not exist.
  const struct source_path *file;
  struct totals totals;
  line_ranges changed;        ///< By the patch, whether they are code or not.
  struct ratio patch;         ///< Of those that are code.
  EP_LIST(struct line) lines; ///< Only those that are code.
  EP_LIST(struct text_segment) segments;
  EP_LIST(struct function) functions;
  EP_LIST(struct branch) branches;
  EP_LIST(struct decision) decisions; ///< Their ranges are as the branches'.
  EP_LIST(uint32_t) modules;          ///< Indexes of those that have code here.
};

typedef EP_LIST(struct source) sources;

struct covered_module {
  const char *path, *name; ///< As for a source_path.
  struct totals totals;
};

/// A function that is in the text of a source, but in no module.
struct unbuilt_function {
  const struct source_path *file;
  const char *name;
  uint32_t line;
  line_ranges code; ///< The lines that look like code.
  enum {
    NOT_BUILT,        ///< Its file is not, or it may be a template.
    LOST_BY_COMPILER, ///< As in a precompiled header.
    LEFT_OUT_BY_IF,   ///< It fails no gate.
  } cause;
};

typedef EP_LIST(struct unbuilt_function) unbuilt_functions;

struct changed_source {
  const struct source_path *file;
  const struct source *source; ///< Null if no module has code there.
  line_ranges changed, missed;
  struct ratio lines, branches;
};

/// The code that differs from that of an earlier commit.
struct patch {
  const char *ref; ///< As the user gave it; null if there is no patch.
  struct ratio lines, branches;
  EP_LIST(struct changed_source) sources; ///< Sorted by path.
  unbuilt_functions unbuilt;              ///< Those that it has changed.
};

/// The lines of a source that are as they were, but for their coverage.
struct shift {
  const struct source *source;
  line_ranges lost, gained;
};

/// How the model differs from an earlier report.
struct baseline {
  const char *name; ///< Null if there is none.
  struct totals totals;
  EP_LIST(struct shift) shifts; ///< In the order of the sources.
  uint64_t lost_lines, gained_lines;
  strings unmatched; ///< Sources whose two versions cannot be lined up.
  strings vanished;  ///< Those that had covered code, and are now in no module.
};

/// It starts as zeros, but for its first member. Add each module, and then
/// finish it.
struct model {
  bool wants_segments; ///< They take time, and few formats need them.
  EP_LIST(struct covered_module) modules;
  sources sources; ///< Only the wanted ones, sorted by path.
  struct totals totals;
  size_t
      derived_functions; ///< Those with any instantiation that is not measured.
  size_t changed_sources; ///< Since they were measured.
  unbuilt_functions unbuilt;
  struct patch patch;
  struct baseline baseline;

  // The rest is for model.c.
  instantiations instantiations;
  struct table by_key;    ///< Finds instantiations.
  struct table by_number; ///< Finds sources, until they are sorted.
  bool is_finished;
};

struct new_module {
  struct covered_module module;
  /// Those that are alike must have been absorbed, since a source points to
  /// them.
  instantiations functions;
};

/// Takes over their functions. Several modules get a thread each, and one alone
/// shares out its sources.
void add_modules(struct model *model, const struct new_module *modules,
                 size_t count);

/// Only then are `sources` and `totals` good.
void finish_model(struct model *model, const struct paths *paths);

/// Null if the model has no code there.
struct source *source_for(const struct model *model,
                          const struct source_path *file);

/// The index of the first of a source's lines that is not before `number`.
size_t first_line_from(const struct source *source, uint32_t number);
/// Compares two of `struct line`.
int by_line_number(const void *left, const void *right);

/// The lines that never ran, or only those that the patch has changed. A range
/// goes on across lines that are not code. The caller frees the items.
line_ranges missed_lines(const struct source *source, bool only_changed);

/// Reports mention MC/DC only if there is any.
static inline bool is_shown(const struct model *model, enum measure measure) {
  return measure != CONDITIONS || model->totals.of[CONDITIONS].found;
}

/// How many of the first measures a short table has.
static inline size_t main_measures(const struct model *model) {
  return CONDITIONS + is_shown(model, CONDITIONS);
}

void add_totals(struct totals *sum, const struct totals *more);

static inline uint64_t count_of(const struct region *region) {
  return region->outcomes.counts[WHEN_TRUE];
}

static inline bool is_mark(const struct instantiation *function,
                           const struct region *region) {
  return function->has_marks &&
         ep_is_mark(region->kind, region->range.start, region->range.end);
}

/// A function that a macro defines is moved to the macro's use when it is
/// measured. An object that does not use the function has it in the macro's
/// definition.
static inline bool is_moved(const struct instantiation *function) {
  return function->has_marks && function->regions.items->kind == EP_EXPANSION;
}

/// Whether that region is the one that leads to another of the files.
static inline bool expands(const struct instantiation *function,
                           uint32_t region) {
  const struct region *it = &function->regions.items[region];
  return it->kind == EP_EXPANSION &&
         function->files.items[it->expanded_file].expansion == region;
}

static inline uint64_t hash_position(uint64_t hash,
                                     struct ep_position position) {
  return ep_hash(hash, (uint64_t)position.line << 32 | position.column);
}

static inline uint64_t hash_range(uint64_t hash, struct range range) {
  return hash_position(hash_position(hash, range.start), range.end);
}

/// By start; of two that start together, the longer comes first.
static inline int compare_ranges(struct range a, struct range b) {
  int order = ep_compare_positions(a.start, b.start);
  return order ? order : ep_compare_positions(b.end, a.end);
}

static inline bool contains(struct range outer, struct range inner) {
  return !ep_is_before(inner.start, outer.start) &&
         !ep_is_before(outer.end, inner.end);
}

#endif
