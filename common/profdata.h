// Reads an indexed profile, as `llvm-profdata merge` writes it, from memory.
// That is a hash table from the names of functions to their records. Whatever
// does not fit in the file is taken to be missing.

#ifndef EVERPROF_COMMON_PROFDATA_H
#define EVERPROF_COMMON_PROFDATA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// What follows a function's name in that of its measured branches; see
/// pass/pgo/branches.h.
#define EP_BRANCHES_SUFFIX ".everprof.branches."

bool ep_is_for_branches(const char *name, size_t length);

/// Code that is optimised with a profile lists its functions in this section:
/// for each, the hash of its name, whose lowest bit says if it got counts.
#define EP_PROFILE_USE_ELF ".everprof.pgo"
#define EP_PROFILE_USE_COFF ".evpgo"

struct ep_profdata {
  const uint8_t *start, *end;
  uint64_t version; ///< With the EP_KIND flags.
  const uint8_t *buckets;
  uint64_t bucket_count;
};

/// Returns false if the bytes are no indexed profile.
bool ep_open_profdata(const uint8_t *bytes, size_t size,
                      struct ep_profdata *profile);

/// A name, and a record for each function that has it.
struct ep_profdata_entry {
  uint64_t name_hash;
  const char *name; ///< It has no terminator.
  size_t name_length;
  const uint8_t *records, *records_end;
};

/// It starts as zeros.
struct ep_profdata_cursor {
  uint64_t next_bucket, left_in_bucket;
  const uint8_t *at;
};

/// Goes through all entries. Returns false at the end.
bool ep_next_entry(const struct ep_profdata *profile,
                   struct ep_profdata_cursor *cursor,
                   struct ep_profdata_entry *entry);

bool ep_find_entry(const struct ep_profdata *profile, uint64_t name_hash,
                   struct ep_profdata_entry *entry);

struct ep_profdata_record {
  uint64_t hash; ///< Of the function's control flow.
  const uint8_t *counts;
  size_t counter_count;
};

/// Takes the first record off the entry. Returns false if there is none.
bool ep_take_record(const struct ep_profdata *profile,
                    struct ep_profdata_entry *entry,
                    struct ep_profdata_record *record);

uint64_t ep_count_in(const struct ep_profdata_record *record, size_t index);

#endif
