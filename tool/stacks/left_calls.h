// An exception, longjmp or exit leaves calls unfinished that are on no stack.
// This finds them by counting, as far as the counts allow:
//
// - A call that throws, jumps or exits has been left.
// - What has been left in a function and not caught there has left its callers.
// - Each time that a handler has run, one of the calls in its `try` has been
// left.
// - If a function's callers have been left, so have its own calls.

#ifndef EVERPROF_STACKS_LEFT_CALLS_H
#define EVERPROF_STACKS_LEFT_CALLS_H

#include "call_graph.h"

/// Sets each site's `live` and `is_doubtful`.
void find_left_calls(struct open_calls *calls, groups all);

#endif
