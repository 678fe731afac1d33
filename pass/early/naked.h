#ifndef EVERPROF_EARLY_NAKED_H
#define EVERPROF_EARLY_NAKED_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Takes naked functions out of the coverage mapping. late/naked.h will erase
/// their counting, and a report would show them as never run. It finds nothing
/// to do once counters have been lowered. Returns whether the module has
/// changed.
bool ep_unmap_naked_functions(LLVMModuleRef module);

#endif
