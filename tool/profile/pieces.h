// Divides a raw profile file, ours or stock's, into whole profiles and faults.
// The runtime's parser only says whether a file will do. This says what is
// wrong, checks all that LLVM's reader would, and goes on after a fault.

#ifndef EVERPROF_PIECES_H
#define EVERPROF_PIECES_H

#include "reader.h"

#include "format/parse.h"

#include <stdio.h>

struct piece {
  /// For a fault, only the offset and length are sure to be set.
  struct ep_profile profile;
  /// Empty for a whole profile. Otherwise, the rest of a sentence about it.
  char fault[256];
  const char *section;  ///< Where the fault is, or null if it is no profile.
  uint64_t cut_at, end; ///< Where a profile stops short, and where it should.
};

struct pieces {
  struct reader *reader;
  bool quick; ///< Checks only what it takes to find each profile's end.
  uint64_t next;
  bool begun;
};

/// Returns false after the last. Even an empty file has one piece.
bool next_piece(struct pieces *pieces, struct piece *piece);

static inline bool is_placeholder(const struct piece *piece) {
  return piece->profile.label.role == EP_PLACEHOLDER;
}

/// A file may be millions of broken headers.
enum { MAX_FAULTS_SHOWN = 20 };

/// A sentence about a fault, with its place in the file.
const char *describe_fault(const struct piece *piece);

/// What the kind bits of a version mean, in a word or two.
const char *kind_name(uint64_t version);

/// Writes a whole profile to a file that has `*size` bytes so far.
void copy_piece(struct reader *reader, const struct piece *piece, FILE *to,
                uint64_t *size);

#endif
