// One function's coverage mapping, as clang writes it and llvm-cov reads it:
// regions of source text, and how to work out the count of each from the
// function's counters. This folder uses neither LLVM nor any file.
//
// The format is that of LLVM 15 to 22, which number it 6 and 7.

#ifndef EVERPROF_MAPPING_MAPPING_H
#define EVERPROF_MAPPING_MAPPING_H

#include "leb128.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// A way to get a count. It is the user of an expression that says whether to
/// add or to subtract. All its users must agree, since LLVM heeds only the
/// last.
struct ep_count {
  enum { EP_ZERO, EP_COUNTER, EP_SUBTRACT, EP_ADD } kind;
  uint32_t index; ///< Of the counter, or of the expression.
};

struct ep_expression {
  struct ep_count left, right;
};

/// Both count from 1.
struct ep_position {
  uint32_t line, column;
};

/// With LLVM's numbers.
enum ep_region_kind {
  EP_CODE,
  EP_EXPANSION, ///< The name of a macro or of an included file.
  EP_SKIPPED,   ///< A comment, say, or what `#if` left out.
  EP_GAP, ///< Gives its count only to the lines that it runs into from above.
  EP_BRANCH,
  EP_MCDC_DECISION,
  EP_MCDC_BRANCH,
};

struct ep_region {
  enum ep_region_kind kind;
  uint32_t file; ///< An index into the mapping's `files`.
  /// The end is just past the text. If both columns are 0, whole lines are
  /// meant.
  struct ep_position start, end;
  struct ep_count count;       ///< Of code, of a gap, or of a branch's true.
  struct ep_count false_count; ///< Of a branch.
  uint32_t expanded_file;      ///< Its first region has the expansion's count.
  /// For a decision, its bitmap index and its number of conditions. For a
  /// branch, its own ID and those of the conditions after true and after false.
  uint32_t mcdc[3];
};

struct ep_mapping {
  /// The function's own file, and one more for each expansion. Each is an index
  /// into the file names of the translation unit.
  EP_LIST(uint32_t) files;
  EP_LIST(struct ep_expression) expressions;
  /// Sorted by file, and then by the line on which they start.
  EP_LIST(struct ep_region) regions;
  /// What follows the regions, where LLVM does not look: see note.h.
  ep_bytes trailer;
};

/// Returns null, or what is wrong with the bytes. Afterwards every index of a
/// file or an expression is in range, and no expression depends on itself. The
/// mapping must be freed in either case. Time and memory are linear in `size`.
const char *ep_decode_mapping(const uint8_t *bytes, size_t size,
                              struct ep_mapping *mapping);

/// The caller frees the items.
ep_bytes ep_encode_mapping(const struct ep_mapping *mapping);

/// Restores the order of the regions after some have been added or moved. Those
/// that start on one line keep their order.
void ep_sort_regions(struct ep_mapping *mapping);

void ep_free_mapping(struct ep_mapping *mapping);

static inline bool ep_is_expression(struct ep_count count) {
  return count.kind == EP_SUBTRACT || count.kind == EP_ADD;
}

static inline bool ep_is_same_count(struct ep_count a, struct ep_count b) {
  return a.kind == b.kind && a.index == b.index;
}

static inline bool ep_is_branch(const struct ep_region *region) {
  return region->kind == EP_BRANCH || region->kind == EP_MCDC_BRANCH;
}

/// Negative, zero or positive, as `a` is before, at or after `b`.
static inline int ep_compare_positions(struct ep_position a,
                                       struct ep_position b) {
  return a.line != b.line ? EP_COMPARE(a.line, b.line)
                          : EP_COMPARE(a.column, b.column);
}

static inline bool ep_is_before(struct ep_position a, struct ep_position b) {
  return ep_compare_positions(a, b) < 0;
}

#endif
