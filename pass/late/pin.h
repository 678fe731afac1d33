#ifndef EVERPROF_LATE_PIN_H
#define EVERPROF_LATE_PIN_H

#include "options.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Gets a function's updates ready for the optimiser: pinned in loops, and
/// kept simple for thread counters. Returns whether the function has changed.
bool ep_protect_updates(LLVMValueRef function, struct ep_options options);

/// Removes what has pinned atomic updates. Returns whether there was any.
bool ep_remove_pins(LLVMModuleRef module);

#endif
