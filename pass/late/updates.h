// Makes each update of a counter one atomic instruction, which loses nothing to
// a race.

#ifndef EVERPROF_LATE_UPDATES_H
#define EVERPROF_LATE_UPDATES_H

#include "tight_loops.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

// Each returns whether it has changed anything.

/// Keeps the optimiser from taking updates apart, except in the `spared` loops,
/// which it could otherwise not vectorise.
bool ep_keep_updates_simple(LLVMValueRef function,
                            const struct ep_tight_loops *spared);

/// Converts all updates, whatever the optimiser has made of them.
bool ep_make_updates_atomic(LLVMModuleRef module);

/// Has each store to MC/DC's bitmap set its bits atomically, if they are new.
bool ep_make_bitmaps_atomic(LLVMModuleRef module);

#endif
