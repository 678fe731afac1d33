// Finds the whole profiles in a file, even while it is being written.

#ifndef EVERPROF_READING_H
#define EVERPROF_READING_H

#include "pieces.h"

struct reading {
  LIST(struct piece) whole;
  const char *fault; ///< The first.
  /// It is not damaged, mixed or being written to, so LLVM can read it as it
  /// is.
  bool is_plain;
  bool is_live;
};

/// Opens and divides a file. Returns null, or why it cannot be opened.
/// Otherwise the caller closes the reader, and frees the list.
const char *read_profiles(const char *path, struct reader *reader,
                          struct reading *reading);

#endif
