// Gives each region, each side of a branch and each line a count that is a sum
// of counters. The first part of this header is the interface. The rest is
// shared by measure.c, regions.c, macros.c, branches.c and line_starts.c.

#ifndef EVERPROF_MEASURE_H
#define EVERPROF_MEASURE_H

#include "outline.h"
#include "search.h"
#include "sums.h"

/// How often the start of a line is reached.
struct ep_line {
  uint32_t number;
  struct ep_count count;
};

typedef EP_LIST(struct ep_line) ep_lines;

/// Replaces the counts of the mapping's regions, with the provisional counters
/// of sums.h. If `lines` is null, positions are taken to be meaningless, and
/// all regions are found as if they were in a macro. Returns how many keep
/// clang's count, because they were not found.
size_t ep_measure(const struct ep_graph *graph, struct ep_mapping *mapping,
                  ep_lines *lines);

/// What has been found out about a region.
struct ep_place {
  bool is_found;
  struct ep_count count, false_count;

  // These move on with each line that the region runs into.
  uint32_t latest_line;
  uint32_t latest_stretch; ///< EP_NONE for dead code.
  struct ep_count latest_count;

  uint32_t code_after; ///< For a gap, the region that it leads up to.
  bool is_in_do;       ///< The next region in it is the condition of a `do`.
};

struct ep_measurer {
  struct ep_search search;
  struct ep_sums sums;
  bool has_positions;
  /// How many counters of `do ... while (0)` each of clang's counts adds.
  struct ep_evaluation repeats;

  const struct ep_region *regions; ///< With clang's counts.
  struct ep_place *places;         ///< One for each of them.
  struct ep_range *ranges;         ///< Likewise: see neighbours.h.

  // The rest is how far the walk along the outline has come.
  uint32_t previous;         ///< The stretch of the last region that was found.
  uint32_t previous_counted; ///< That of the last with a counter of its own.
  struct ep_position *counted_regions; ///< See exits.h.
  struct {
    struct ep_position name;
    uint32_t first, last; ///< The stretches that its code lies between.
  } macro;
};

// Call these in the order of the outline. `first_piece` is the region that this
// one continues, or EP_NONE.
void ep_measure_region(struct ep_measurer *measurer, struct ep_item item,
                       uint32_t first_piece);
void ep_measure_branch(struct ep_measurer *measurer, struct ep_item item);
void ep_measure_dead_branch(struct ep_measurer *measurer, struct ep_item item);
struct ep_count ep_measure_line(struct ep_measurer *measurer,
                                struct ep_item item);

// What regions.c and macros.c ask of each other. All give a stretch or EP_NONE.

/// The earliest that can stand for a point with no code in a region.
uint32_t ep_earliest_in(const struct ep_measurer *measurer, uint32_t region,
                        struct ep_position point);

/// That of whatever code a region begins with, for when clang's count is wrong,
/// as it is after a try in which nothing can throw.
uint32_t ep_find_unlabelled(const struct ep_measurer *measurer,
                            uint32_t region);

uint32_t ep_find_in_macro(const struct ep_measurer *measurer,
                          struct ep_item item);

/// Call the first for an expansion in the function's own file, and the second
/// after any region of code has got its place.
void ep_enter_macro(struct ep_measurer *measurer, struct ep_item item);
void ep_pass_do_once(struct ep_measurer *measurer, struct ep_item item);

/// All the text if the region is EP_NONE.
static inline struct ep_range ep_range_of(const struct ep_measurer *measurer,
                                          uint32_t region) {
  return region == EP_NONE ? (struct ep_range){{1, 1}, {UINT32_MAX, 0}}
                           : measurer->ranges[region];
}

static inline bool ep_has_count_of_parent(const struct ep_measurer *measurer,
                                          struct ep_item item) {
  return item.parent != EP_NONE &&
         ep_is_same_count(measurer->regions[item.region].count,
                          measurer->regions[item.parent].count);
}

static inline uint64_t ep_region_label(const struct ep_measurer *measurer,
                                       uint32_t region) {
  return ep_label_of(measurer->search.labels, measurer->regions[region].count);
}

#endif
