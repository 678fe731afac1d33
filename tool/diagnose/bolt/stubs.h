// Finds the far jumps that put their target in x16: BOLT's, and the linker's.

#ifndef EVERPROF_BOLT_STUBS_H
#define EVERPROF_BOLT_STUBS_H

#include "code.h"

struct stub {
  uint32_t start, end; ///< Its first instruction, and its branch.
  uint64_t target;
};

typedef EP_LIST(struct stub) stubs;

/// In order.
stubs find_stubs(const struct code *code);

#endif
