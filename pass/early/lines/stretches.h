// Cuts a function into the stretches of a flow graph. The graph has the paths
// that the source describes, which differ from the IR's in these ways:
//
// - Unwinding, suspending, the destruction of a coroutine and computed jumps
// are
//   only side edges. A handler or a label that they lead to starts at its
//   counter.
// - A block of shared cleanups is passed through once for each destination.
// - A switch includes the comparisons for its large case ranges.
// - An if-else that clang adds for its own ends, and that calls nothing, is
//   stepped over. There are more of them with optimisation than without.

#ifndef EVERPROF_STRETCHES_H
#define EVERPROF_STRETCHES_H

#include "flow/graph.h"

#include <llvm-c/Types.h>

/// Where a stretch is in the IR.
struct ep_site {
  /// Its instructions, which are in one block. Both are null if it has none.
  LLVMValueRef first, last;
  /// A new counter goes before this instruction; or with `target`, on the edge
  /// from this terminator.
  LLVMValueRef instruction;
  LLVMBasicBlockRef target;
  /// For the false side of a ?: that became a select: its condition, as 0 or 1.
  LLVMValueRef unless;
  /// In shared cleanups, the destination, and the slot or phi that holds it.
  LLVMValueRef destination, holder;
};

struct ep_stretches {
  struct ep_graph graph;
  EP_LIST(struct ep_site) sites; ///< One for each stretch.
  LLVMValueRef cleanup_slot;     ///< See cleanups.h. It may be null.
};

/// `increment` is any of the function's.
struct ep_stretches ep_cut_into_stretches(LLVMValueRef increment);

void ep_free_stretches(struct ep_stretches *stretches);

/// Whether this reads one of the flags that tell clang's code if an object is
/// there to be destroyed.
bool ep_loads_flag(LLVMValueRef value);

#endif
