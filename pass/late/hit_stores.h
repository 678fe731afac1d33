#ifndef EVERPROF_HITS_STORES_H
#define EVERPROF_HITS_STORES_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Has each store to a hit counter happen only if the counter is not hit yet.
/// The addresses must not have a bias yet.
void ep_guard_hit_stores(LLVMModuleRef module, bool in_assembly);

#endif
