// Mends what clang gets wrong in a mapping, around macros and included files.
// Afterwards the function's own file is the one that its code comes from, and
// each branch is reached from there.

#ifndef EVERPROF_LINES_REPAIRS_H
#define EVERPROF_LINES_REPAIRS_H

#include "ir/sources.h"

struct ep_function;

/// Call this before anything else looks at the mapping. `increment` is the
/// function's first.
void ep_repair_files(struct ep_mapping *mapping, LLVMValueRef increment,
                     struct ep_sources *sources);

///   #define GETTER(name) int name(void) { return 0; }
///   GETTER(size)
///
/// Clang maps the function to the first line, and says that its code comes from
/// the second. This gives it a new own file, with an expansion on that line. It
/// fails, and changes nothing, if that file cannot be read.
bool ep_move_to_use(struct ep_mapping *mapping, LLVMMetadataRef subprogram,
                    struct ep_sources *sources);

/// Adds the expansions that clang has lost, for macros that have a branch.
void ep_restore_expansions(struct ep_function *function);

/// Moves each branch in a macro's argument to the line of its condition, if
/// that is not the line of the macro's name. `counter_positions` is from
/// arguments.h. Afterwards the regions are out of order.
void ep_move_branches_to_conditions(
    struct ep_function *function, const struct ep_position *counter_positions);

#endif
