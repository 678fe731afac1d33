// Finds the blocks of a function, or other values, that lie on a cycle. The C
// API has no loop analysis, and that would miss irreducible loops anyway.

#ifndef EVERPROF_CYCLES_H
#define EVERPROF_CYCLES_H

#include "numbering.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

struct ep_cycles {
  ep_values values;
  struct ep_node *nodes; ///< One for each value, by its number.
  bool any;
};

/// Appends the values that `value` leads to.
typedef void ep_list_successors(LLVMValueRef value, ep_values *successors);

/// Takes over `values`. Successors that are not among them are passed over.
struct ep_cycles ep_find_cycles_among(ep_values values,
                                      ep_list_successors *list_successors);
bool ep_share_a_cycle(const struct ep_cycles *cycles, LLVMValueRef one,
                      LLVMValueRef other);

/// Among the blocks of a function.
struct ep_cycles ep_find_cycles(LLVMValueRef function);
/// Among some of them, which it takes over.
struct ep_cycles ep_find_cycles_through(ep_values blocks);
bool ep_is_on_cycle(const struct ep_cycles *cycles, LLVMBasicBlockRef block);

void ep_free_cycles(struct ep_cycles *cycles);

#endif
