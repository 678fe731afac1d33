// Finds dead code that clang has given a live count. From LLVM 18 on, it takes
// no notice of a jump out of the arm that an `if constexpr` has chosen:
//
//   void f(void) {              c0
//     if constexpr (true)       skipped
//       return;                 c0, and then a gap
//     g();                      c0, though there is no code for it
//   }
//
// The gap shows that the arm has a jump in it. If the rest of the block has no
// code at all, that jump is taken to be the only way out.

#ifndef EVERPROF_DEAD_CODE_H
#define EVERPROF_DEAD_CODE_H

#include "search.h"

/// Says for each item of the outline whether it is such code. The caller frees
/// the result.
bool *ep_find_dead_code(struct ep_search search,
                        const struct ep_mapping *mapping,
                        const ep_outline *outline);

#endif
