// The counts of one module's functions, summed over all its profiles. But for
// the runs of tests, its size follows the module's code, however many profiles
// are added.

#ifndef EVERPROF_PROFILE_COUNTS_H
#define EVERPROF_PROFILE_COUNTS_H

#include "modules.h"
#include "test_sets.h"

/// A function's counters in one test, packed as folded.h has them.
struct test_run {
  const uint8_t *counters;
  test_set test;
  uint32_t counter_count;
};

struct function_counts {
  uint64_t name_hash, function_hash;
  uint64_t *counters; ///< A counter of one byte gives 0 or 1.
  uint8_t *bitmap;    ///< Of MC/DC.
  uint32_t counter_count, bitmap_size;
  EP_LIST(struct test_run) runs; ///< Only if a report is to name tests.
};

bool has_run(const struct function_counts *function);

/// It starts as zeros.
struct counts {
  EP_LIST(struct function_counts) functions;
  struct table table;
};

/// Adds some of the records of a whole profile. Counters to which several
/// records point, as those of a function that is defined weakly in two files,
/// belong to the first.
void add_record_counts(struct counts *counts, const struct module *module,
                       struct reader *reader, const struct ep_profile *profile,
                       struct ep_range records);

static inline void add_profile_counts(struct counts *counts,
                                      const struct module *module,
                                      struct reader *reader,
                                      const struct ep_profile *profile) {
  add_record_counts(counts, module, reader, profile,
                    (struct ep_range){0, profile->header.num_records});
}

/// Finds the function, or adds it with no counters; then gives it at least so
/// many counters and bytes of bitmap. The result moves at the next call.
struct function_counts *counts_for(struct counts *counts, uint64_t name_hash,
                                   uint64_t function_hash,
                                   uint32_t counter_count,
                                   uint32_t bitmap_size);

/// Null if no profile has the function.
const struct function_counts *find_counts(const struct counts *counts,
                                          uint64_t name_hash,
                                          uint64_t function_hash);

/// Adds `more` to `counts`, and frees it.
void absorb_counts(struct counts *counts, struct counts *more);

void free_counts(struct counts *counts);

/// In place of a count: the code has run, but nobody knows how often. So it is
/// with a hit counter, and with any sum that has one.
#define UNCOUNTED UINT64_MAX

/// For a format that has only numbers, in which 1 then stands for "has run".
static inline uint64_t as_number(uint64_t count) {
  return count == UNCOUNTED ? 1 : count;
}

/// A sum that is too large is UNCOUNTED too.
static inline void add_count(uint64_t *sum, uint64_t count) {
  if (__builtin_add_overflow(*sum, count, sum))
    *sum = UNCOUNTED;
}

#endif
