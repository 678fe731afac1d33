// Adds the new counters to a function's code, as clang would have.

#ifndef EVERPROF_INCREMENTS_H
#define EVERPROF_INCREMENTS_H

#include "renumber.h"

/// `example` is any of clang's increments in the function. Afterwards the
/// graph's instructions and blocks are out of date.
void ep_add_increments(const struct ep_graph *graph, LLVMValueRef example,
                       const struct ep_numbers *numbers);

#endif
