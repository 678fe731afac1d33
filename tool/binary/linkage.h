// What a loader reads from a linked file, which LLVM's C API does not show.

#ifndef EVERPROF_LINKAGE_H
#define EVERPROF_LINKAGE_H

#include "object.h"

struct segment {
  uint64_t address;
  struct bytes bytes;
};

/// Its strings lie in the file. What is damaged is left out.
struct linkage {
  unsigned machine; ///< ELF's number for it; 0 for Windows.
  struct bytes build_id;
  strings needed;
  const char *rpath, *runpath; ///< Either may be null.
};

struct linkage read_linkage(struct bytes file);

/// Of an ELF file, the `index`th segment with instructions, if there is one.
bool read_code_segment(struct bytes file, unsigned index,
                       struct segment *segment);
/// How many of the symbols that LLVM shows come before the first global one.
size_t count_local_symbols(struct bytes file);

#endif
