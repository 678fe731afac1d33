// Puts a function's blocks in the order of its source, as far as can be, with
// each after all that lead to it other than by closing a loop.
//
// Clang lays them out in that order, but for a catch handler. That goes next to
// its first landing pad, in the middle of the try block, and takes along some
// of the code that follows it.

#ifndef EVERPROF_ORDER_H
#define EVERPROF_ORDER_H

#include "ir/numbering.h"

/// Leaves out those that nothing can lead to. `numbered` has all the blocks.
/// The caller frees the items.
ep_values ep_order_blocks(LLVMValueRef function, const ep_values *numbered);

#endif
