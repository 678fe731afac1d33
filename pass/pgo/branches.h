// LLVM's PGO counts only some of a function's edges, and works out the others
// on the rule that what enters a block leaves it. A kill, a fork, `exit` and
// `longjmp` all break that rule. A function then gets entries that it never
// had, and a branch gets a weight though it was never taken.
//
// LLVM's counters must stay as they are, so that any clang can use the profile.
// So each function gets a second record, which counts its entries and the
// outcomes of its branches directly. This lists what those are. The list is
// the same right after LLVM has instrumented a function as right after it has
// given the function its profile.

#ifndef EVERPROF_PGO_BRANCHES_H
#define EVERPROF_PGO_BRANCHES_H

#include "list.h"

#include <llvm-c/Types.h>

/// One way out of a branch or a switch, or the false side of a select.
struct ep_outcome_of_branch {
  LLVMValueRef instruction;
  unsigned successor; ///< The first that leads to its target.
  enum {
    EP_ON_EDGE,
    /// The edge cannot be split. The count is that of the target, and thus only
    /// an upper bound.
    EP_IN_TARGET,
    EP_IN_SELECT,
    /// Straight code leads on to another branch, whose outcomes add up to it.
    EP_AS_SUM,
  } counted;
  uint32_t counter; ///< Counter 0 is for the entry.
  uint32_t parent;  ///< The earlier outcome that this is a part of, or EP_NONE.
};

struct ep_branches {
  /// Those of one instruction are together.
  EP_LIST(struct ep_outcome_of_branch) outcomes;
  uint32_t counter_count;
  uint64_t hash; ///< Of the list.
};

/// The caller frees the outcomes.
struct ep_branches ep_list_branches(LLVMValueRef function);

/// The name of the second record, from the name and the hash of LLVM's. The
/// caller frees it.
char *ep_name_of_branches(const char *name, size_t length, uint64_t hash);

#endif
