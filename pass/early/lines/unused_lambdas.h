// Clang emits neither code nor a mapping for a lambda that nothing calls:
//
//   auto cleanup = [&] {
//     close(file);
//   };
//
// Its statements are code that has not run, like those of an unused function.

#ifndef EVERPROF_LINES_UNUSED_LAMBDAS_H
#define EVERPROF_LINES_UNUSED_LAMBDAS_H

#include "function.h"

/// The line of each function's opening brace, by its file. The caller frees it.
struct ep_table ep_find_bodies(LLVMModuleRef module);

/// Adds an anchor with no stretch for each statement of such a lambda.
void ep_anchor_unused_lambdas(const struct ep_function *function,
                              const struct ep_table *bodies,
                              ep_anchor_list *anchors);

#endif
