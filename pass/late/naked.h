// Naked functions are not counted. early/naked.h has the step that takes them
// out of the coverage mapping.

#ifndef EVERPROF_NAKED_H
#define EVERPROF_NAKED_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Erases the lowered updates of counters from every naked function. Returns
/// whether there were any.
bool ep_uncount_naked_functions(LLVMModuleRef module);

#endif
