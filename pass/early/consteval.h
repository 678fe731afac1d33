#ifndef EVERPROF_EARLY_CONSTEVAL_H
#define EVERPROF_EARLY_CONSTEVAL_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Takes consteval functions out of the coverage mapping, since no test could
/// run them. Returns whether the module has changed.
bool ep_unmap_consteval_functions(LLVMModuleRef module);

#endif
