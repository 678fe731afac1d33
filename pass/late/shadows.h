#ifndef EVERPROF_LATE_SHADOWS_H
#define EVERPROF_LATE_SHADOWS_H

#include <llvm-c/Types.h>

/// Replaces a function's plain loads and stores of counters, in any pattern, by
/// atomic additions.
void ep_count_in_shadows(LLVMValueRef function);

#endif
