// A function that makes thousands of calls in a row, as to register things, has
// an update after each of them, all in one block. That takes LLVM's vectoriser
// and its code generator quadratic time.

#ifndef EVERPROF_LATE_LONG_BLOCKS_H
#define EVERPROF_LATE_LONG_BLOCKS_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Whether the function has such a block.
bool ep_has_long_block(LLVMValueRef function);

/// Cuts such blocks into pieces. Returns whether there were any.
bool ep_split_long_blocks(LLVMModuleRef module);

#endif
