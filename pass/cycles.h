// Finds the blocks of a function that lie on a cycle. The C API has no loop
// analysis, and that would miss irreducible loops anyway.

#ifndef EVERPROF_CYCLES_H
#define EVERPROF_CYCLES_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>

struct ep_cycles {
  struct ep_node *nodes; ///< One for each block, sorted by address.
  size_t count;
  bool any;
};

struct ep_cycles ep_find_cycles(LLVMValueRef function);
bool ep_is_on_cycle(const struct ep_cycles *cycles, LLVMBasicBlockRef block);
void ep_free_cycles(struct ep_cycles *cycles);

#endif
