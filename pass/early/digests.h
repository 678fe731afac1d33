// Records which version of each source was compiled, so that a report can tell
// when one has changed. common/source_text.h has the format.

#ifndef EVERPROF_EARLY_DIGESTS_H
#define EVERPROF_EARLY_DIGESTS_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/// Returns whether the module has changed.
bool ep_record_digests(LLVMModuleRef module);

#endif
