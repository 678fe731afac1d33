// Decides where code with thread counters must look up its thread's lane.

#ifndef EVERPROF_LATE_LOOKUPS_H
#define EVERPROF_LATE_LOOKUPS_H

#include "ir/numbering.h"
#include "table.h"

#include <llvm-c/Types.h>

/// The functions of a module from which control may come back on another
/// thread, in a forked child, or with other threads running.
struct ep_table ep_find_switching_functions(LLVMModuleRef module);

enum ep_step_kind {
  EP_LOOK_UP, ///< Before the instruction.
  EP_UPDATE,  ///< With the result of the last look-up.
  EP_LOOK_UP_AND_UPDATE,
  /// In a loop with no look-up: the last if the lane is shared, else the
  /// second.
  EP_UPDATE_OR_LOOK_UP,
};

struct ep_step {
  enum ep_step_kind kind;
  LLVMValueRef instruction;
};

typedef EP_LIST(struct ep_step) ep_steps;

/// Returns a step for each of a function's updates, which are numbered, and the
/// look-ups that those need, in the order of the code. If `is_compact`, every
/// update has its own look-up.
ep_steps ep_plan_lookups(LLVMValueRef function, const ep_values *updates,
                         const struct ep_table *switching, bool is_compact);

#endif
