// Clang emits the cleanups of a scope once, for all the ways out of it. Each
// way first chooses a destination, and a switch after the cleanups goes on to
// it:
//
//   store i32 2, ptr %cleanup.dest.slot        ; break
//   br label %cleanup
//   ...
//   cleanup:
//     call void @destructor(ptr %object)
//     %dest = load i32, ptr %cleanup.dest.slot
//     switch i32 %dest, label %unreachable [ i32 0, label %next
//                                            i32 2, label %for.end ]
//
// In a coroutine, phis stand in for the slot. This file follows a destination
// from where it is chosen to where it is used. A destination is a constant, or
// null where there is none.

#ifndef EVERPROF_CLEANUPS_H
#define EVERPROF_CLEANUPS_H

#include "ir/numbering.h"

#include <stdbool.h>

struct ep_cleanups {
  const ep_values *blocks; ///< All of the function's, numbered.
  LLVMValueRef slot;       ///< Null if there is none.
  /// For each block, the slot or the phi that holds the destination on the way
  /// in, or null if none is needed. The caller frees this.
  LLVMValueRef *holders;
};

struct ep_cleanups ep_find_cleanups(const ep_values *blocks);

/// The destination at the end of a block, given that at its start.
LLVMValueRef ep_destination_after(const struct ep_cleanups *cleanups,
                                  LLVMBasicBlockRef block,
                                  LLVMValueRef destination);

/// The destination at the start of `to`, given that at the end of `from`.
LLVMValueRef ep_destination_into(const struct ep_cleanups *cleanups,
                                 LLVMBasicBlockRef from, LLVMBasicBlockRef to,
                                 LLVMValueRef destination);

/// Where a terminator goes, if it is a switch after cleanups and the
/// destination is known; else null.
LLVMBasicBlockRef ep_resolve_cleanup(LLVMValueRef terminator,
                                     LLVMValueRef destination);

bool ep_is_cleanup_switch(LLVMValueRef instruction);

#endif
