// Checks that the positions of a function's code are those of its mapping.

#ifndef EVERPROF_POSITIONS_H
#define EVERPROF_POSITIONS_H

#include "graph.h"

enum ep_positions {
  EP_POSITIONS_AGREE,
  /// Some calls are said to be in another file, as in the actions of a parser.
  EP_SOME_POSITIONS_DIFFER,
  /// The lines jump, as with a `#line` in the middle of the function.
  EP_POSITIONS_DIFFER,
  /// The function comes from a macro. Its regions are in the definition, and
  /// its code is said to be at the use.
  EP_POSITIONS_AT_MACRO,
  EP_POSITIONS_LACK_COLUMNS,
};

enum ep_positions ep_check_positions(LLVMValueRef function,
                                     const struct ep_graph *graph,
                                     const struct ep_mapping *mapping);

#endif
