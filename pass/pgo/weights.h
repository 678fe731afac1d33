// Corrects what LLVM has worked out from a profile; branches.h says why.

#ifndef EVERPROF_PGO_WEIGHTS_H
#define EVERPROF_PGO_WEIGHTS_H

#include "profdata.h"

#include <llvm-c/Types.h>

bool ep_has_entry_count(LLVMValueRef function);

/// Gives a function the entry count and the weights that were measured, if the
/// profile has them. `entry` is the function's own.
void ep_correct_weights(LLVMValueRef function,
                        const struct ep_profdata *profile,
                        struct ep_profdata_entry entry);

#endif
