// Adds the new counters to a function's code, as clang would have.

#ifndef EVERPROF_INCREMENTS_H
#define EVERPROF_INCREMENTS_H

#include "renumber.h"

/// Where clang has no counter for some code, as in a coroutine's own handler or
/// in a default argument's ?:, it increments that of the function's calls by
/// mistake. This removes all such increments that follow `first`.
void ep_remove_stray_increments(LLVMValueRef first);

/// `example` is any of clang's increments in the function. Afterwards the
/// graph's instructions and blocks are out of date.
void ep_add_increments(const struct ep_graph *graph, LLVMValueRef example,
                       const struct ep_numbers *numbers);

#endif
