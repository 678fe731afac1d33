// Finds what one lane has gained since it was last looked at, while its writer
// goes on, and packs that as a log of tests has it.

#ifndef EVERPROF_PER_TEST_GAINS_H
#define EVERPROF_PER_TEST_GAINS_H

#include "profile/test_log.h"

/// What the lanes of one module have in common.
struct lane_layout {
  uint32_t number; ///< Of the module, in the log.
  /// In the order of their counters, which is that of their numbers in the log.
  EP_LIST(struct laid_function {
    uint64_t first; ///< The index of its first counter.
    uint32_t count;
    bool is_logged;
    struct logged_function hashes;
  })
  functions;
  uint64_t counter_count;
  uint8_t *kept_hits; ///< Null unless the counters are hits.
};

/// Reads the records of a profile's first lane.
struct lane_layout read_layout(struct reader *reader,
                               const struct ep_profile *profile);

/// It starts as zeros.
struct lane_memory {
  uint64_t *counts;
  uint64_t *sums; ///< Of blocks of those.
};

void free_lane_memory(struct lane_memory *memory);

/// Both append records to `log`.
void take_counts(GString *log, struct lane_layout *layout,
                 const uint64_t *counters, struct lane_memory *memory);

typedef EP_LIST(uint8_t *) hit_list;

/// The hits are copied to the layout's, and listed for the caller to clear once
/// the log has them.
void take_hits(GString *log, struct lane_layout *layout, uint8_t *counters,
               hit_list *hits);

enum { NOT_HIT = 0xff };

#endif
