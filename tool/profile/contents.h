// Checks what is inside the sections of one profile.

#ifndef EVERPROF_CONTENTS_H
#define EVERPROF_CONTENTS_H

#include "chunks.h"

/// Notes a fault, and returns false.
PRINTF(3)
bool reject(struct chunk *chunk, const char *section, const char *format, ...);

/// Notes that the profile stops at `limit` though it needs `end`, or if
/// `at_least` perhaps more. Returns false.
bool reject_as_cut(struct chunk *chunk, const char *section, uint64_t limit,
                   uint64_t end, bool at_least);

/// All that precedes the value data must be in the file.
bool check_contents(struct reader *reader, struct chunk *chunk);

/// Walks the value data, which must end by `limit`, and sets the length of a
/// profile that has no label.
bool check_values(struct reader *reader, struct chunk *chunk, uint64_t limit);

static inline struct ep_record_format
format_of(const struct ep_profile *profile) {
  return ep_record_format(ep_raw_version(profile->header.version));
}

static inline const uint8_t *peek_record(struct reader *reader,
                                         const struct ep_profile *profile,
                                         uint64_t index) {
  size_t size = format_of(profile).size;
  return peek(reader, profile->offset + profile->layout.records + index * size,
              size);
}

#endif
