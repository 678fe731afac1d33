#ifndef EVERPROF_EARLY_LINES_LINES_H
#define EVERPROF_EARLY_LINES_LINES_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Adds counters and rewrites the coverage mapping, so that each line has the
/// count of its own code. It finds nothing to do once counters have been
/// lowered. Returns whether the module has changed.
bool ep_measure_lines(LLVMModuleRef module);

#endif
