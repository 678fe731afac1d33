// Adds the new counters to a function's code, as clang would have.

#ifndef EVERPROF_INCREMENTS_H
#define EVERPROF_INCREMENTS_H

#include "renumber.h"
#include "stretches.h"

/// Where clang has no counter for some code, as in a coroutine's own handler or
/// in a default argument's ?:, it increments that of the function's calls by
/// mistake. A function-try-block uses that counter for its end too. This
/// removes each such increment but `first`, which is the function's first.
void ep_remove_stray_increments(LLVMValueRef first);

/// `example` is any of clang's increments in the function. Afterwards the
/// sites' instructions and blocks are out of date.
void ep_add_increments(const struct ep_stretches *stretches,
                       LLVMValueRef example, const struct ep_numbers *numbers);

#endif
