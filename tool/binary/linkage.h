// What a loader reads from a linked file, which LLVM's C API does not show.

#ifndef EVERPROF_LINKAGE_H
#define EVERPROF_LINKAGE_H

#include "object.h"

/// Its strings lie in the file. What is damaged is left out.
struct linkage {
  unsigned machine; ///< ELF's number for it; 0 for Windows.
  struct bytes build_id;
  strings needed;
  const char *rpath, *runpath; ///< Either may be null.
};

struct linkage read_linkage(struct bytes file);

#endif
