// Recognises counters, and the instructions that touch them.

#ifndef EVERPROF_COUNTERS_H
#define EVERPROF_COUNTERS_H

#include "numbering.h"

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdint.h>

/// The sections that instrumented code writes to. Each has a bias.
enum ep_section { EP_COUNTER_SECTION, EP_BITMAP_SECTION, EP_NO_SECTION };

/// The section that a constant pointer, or a vector of them, points into.
enum ep_section ep_section_of(LLVMValueRef value);

/// The section of the pointer that `instruction` takes from a constant table.
/// The optimiser makes such tables from switches that choose a counter.
enum ep_section ep_section_of_lookup(LLVMValueRef instruction);
/// The entries of that table, or null.
LLVMValueRef ep_table_of_lookup(LLVMValueRef instruction);

/// Calls `visit` on each memory access whose address comes from a counter named
/// in `instruction`: itself, or those reached through phis, selects and so on.
/// Returns whether it names any.
bool ep_visit_accesses(LLVMValueRef instruction,
                       void (*visit)(LLVMValueRef access, void *context),
                       void *context);

/// Those of a function's accesses to counters and bitmaps that are wanted, in
/// the order of the code. The caller frees the items.
ep_values ep_find_accesses(LLVMValueRef function,
                           bool (*is_wanted)(LLVMValueRef access));

/// The bits in each integer that a load or a store moves: 64 for counters, and
/// 8 for hits and bitmaps.
unsigned ep_access_width(LLVMValueRef access);

bool ep_is_atomic_update(LLVMValueRef access);

/// Adds a step to a counter atomically, or a vector of steps to a row of them.
void ep_build_updates(LLVMBuilderRef builder, LLVMValueRef counters,
                      LLVMValueRef steps);

/// The version that the module's profile will have, whose upper half says how
/// it was instrumented. Plain coverage has none, and gives 0.
uint64_t ep_profile_version(LLVMModuleRef module);

/// The module's bias for a section, declared if need be.
LLVMValueRef ep_bias(LLVMModuleRef module, enum ep_section section);
const char *ep_bias_name(enum ep_section section);

#endif
