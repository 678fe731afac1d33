// Finds the lines of the statements in a macro's arguments, where clang does
// not say. This is a hack, which only LLVM 21 and earlier need.
//
//   DISPATCH(type, [&] {       All the code is said to be at DISPATCH, and all
//     if (n > 5)               the regions at the parameter in its definition.
//       big();
//   });
//
// But clang numbers its counters in the order of the text. So this reads the
// argument for the keywords and operators that get a counter. If there are as
// many as the code has, it works out each statement's count as clang would, and
// looks for a stretch that has this count in the simulation. If not, the lines
// are not code, and the macro's first line counts for them.

#ifndef EVERPROF_LINES_ARGUMENTS_H
#define EVERPROF_LINES_ARGUMENTS_H

#include "function.h"

/// Adds an anchor to `anchors` for each statement that it can place. For each
/// counter that it can place, it sets that entry of `counter_positions`.
/// Returns true if it has placed the whole function, which is then a lambda.
bool ep_place_arguments(const struct ep_function *function,
                        ep_anchor_list *anchors,
                        struct ep_position *counter_positions);

#endif
