#ifndef EVERPROF_EARLY_HITS_H
#define EVERPROF_EARLY_HITS_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Makes each counter a byte that says only whether its code has run. It comes
/// after measuring, and before lowering. Returns whether the module may have
/// changed.
bool ep_make_hit_counters(LLVMModuleRef module);

#endif
