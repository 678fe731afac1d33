// Divides a raw profile file, ours or stock's, into whole profiles and faults.
// The runtime's parser only says whether a file will do. This says what is
// wrong, checks all that LLVM's reader would, and goes on after a fault.

#ifndef EVERPROF_PROFILE_CHUNKS_H
#define EVERPROF_PROFILE_CHUNKS_H

#include "reader.h"

#include "format/parse.h"

#include <stdio.h>

struct chunk {
  /// For a fault, only the offset and length are sure to be set.
  struct ep_profile profile;
  /// Empty for a whole profile. Otherwise, the rest of a sentence about it.
  char fault[256];
  const char *section;  ///< Where the fault is, or null if it is no profile.
  uint64_t cut_at, end; ///< Where a profile stops short, and where it should.
};

struct chunks {
  struct reader *reader;
  bool quick; ///< Checks only what it takes to find each profile's end.
  uint64_t next;
  bool begun;
};

/// Returns false after the last. Even an empty file has one chunk.
bool next_chunk(struct chunks *chunks, struct chunk *chunk);

static inline bool is_placeholder(const struct chunk *chunk) {
  return chunk->profile.label.role == EP_PLACEHOLDER;
}

/// A file may be millions of broken headers.
enum { MAX_FAULTS_SHOWN = 20 };

/// A sentence about a fault, with its place in the file.
const char *describe_fault(const struct chunk *chunk);

/// What the kind bits of a version mean, in a word or two.
const char *kind_name(uint64_t version);

/// Writes a whole profile to a file that has `*size` bytes so far.
void copy_chunk(struct reader *reader, const struct chunk *chunk, FILE *to,
                uint64_t *size);

#endif
