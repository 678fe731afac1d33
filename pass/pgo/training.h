// Adds the counters that branches.h describes to a build for PGO.

#ifndef EVERPROF_PGO_TRAINING_H
#define EVERPROF_PGO_TRAINING_H

#include <llvm-c/Types.h>

/// Right after LLVM has added its own increments.
void ep_count_branches(LLVMModuleRef module);

/// After lowering, which gives each record the address of its function. A call
/// through a pointer would then be put down to either of the two names.
void ep_clear_addresses_of_branches(LLVMModuleRef module);

#endif
