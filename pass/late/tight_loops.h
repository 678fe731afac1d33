// Finds the tight loops of a function, which are those that the vectoriser has
// a chance with. A loop is tight if it has one way in, some way out, no loop
// inside it, and nothing that could wait: no call that touches memory, other
// than of an intrinsic, and no volatile or atomic access.

#ifndef EVERPROF_TIGHT_LOOPS_H
#define EVERPROF_TIGHT_LOOPS_H

#include "ir/numbering.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

/// All zeros stands for a function that has none.
struct ep_tight_loops {
  ep_values blocks;
  struct ep_block_note *notes; ///< One for each block, by its number.
};

struct ep_tight_loops ep_find_tight_loops(LLVMValueRef function);
bool ep_is_in_tight_loop(const struct ep_tight_loops *loops,
                         LLVMBasicBlockRef block);
void ep_free_tight_loops(struct ep_tight_loops *loops);

#endif
