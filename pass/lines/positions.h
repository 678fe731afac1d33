// Checks that the positions of a function's code are those of its mapping.

#ifndef EVERPROF_POSITIONS_H
#define EVERPROF_POSITIONS_H

#include "graph.h"

enum ep_positions {
  EP_POSITIONS_AGREE,
  /// As after `#line`, some calls are said to be in another file.
  EP_SOME_POSITIONS_DIFFER,
  /// As after `#line`, or in preprocessed text, they are for other lines.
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
