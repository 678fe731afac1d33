// Undoes LLVM's promotion of PGO counters to registers.

#ifndef EVERPROF_DEMOTE_H
#define EVERPROF_DEMOTE_H

#include "tight_loops.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Has every loop but those in `spared` update its counters in memory. The
/// blocks and edges stay as they are. Returns whether the function has changed.
bool ep_demote_counters(LLVMValueRef function,
                        const struct ep_tight_loops *spared);

#endif
