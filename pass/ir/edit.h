// Small edits to IR that the C API has no single call for.

#ifndef EVERPROF_EDIT_H
#define EVERPROF_EDIT_H

#include "numbering.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

#define EP_FOR_EACH_INSTRUCTION(it, function)                                  \
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;      \
       block = LLVMGetNextBasicBlock(block))                                   \
    for (LLVMValueRef it = LLVMGetFirstInstruction(block); (it);               \
         (it) = LLVMGetNextInstruction(it))

bool ep_starts_with(const char *string, const char *prefix);
bool ep_calls_intrinsic(LLVMValueRef instruction, const char *prefix);

/// Whether an instruction works out a value from its operands, and cannot trap.
bool ep_only_computes(LLVMValueRef it);

/// Whether both are in one block, with nothing between them in the middle of
/// which a program can end, or be seen to have come this far.
bool ep_follows_surely(LLVMValueRef earlier, LLVMValueRef later);

LLVMValueRef ep_function_of(LLVMValueRef instruction);
/// That in which the builder is positioned.
LLVMModuleRef ep_module_of(LLVMBuilderRef builder);
/// A new builder in the context of some value.
LLVMBuilderRef ep_builder_for(LLVMValueRef value);

/// Null unless the value has exactly one use.
LLVMValueRef ep_only_user(LLVMValueRef value);
bool ep_is_one(LLVMValueRef value);

// These take a value that is no vector for a vector of one.
unsigned ep_element_count(LLVMValueRef value);
LLVMValueRef ep_build_element(LLVMBuilderRef builder, LLVMValueRef value,
                              unsigned index);
LLVMValueRef ep_build_element_address(LLVMBuilderRef builder,
                                      LLVMValueRef address, LLVMTypeRef element,
                                      unsigned index);

/// Typed pointers, which LLVM 15 and 16 can still use, need casts.
LLVMValueRef ep_without_cast(LLVMValueRef constant);

/// Replaces an integer by one of the same type.
void ep_set_constant_operand(LLVMValueRef user, unsigned operand,
                             uint64_t value);

/// In their order. The caller frees the items.
ep_values ep_blocks_of(LLVMValueRef function);

/// Gives some of a function's instructions the order of the code, and no
/// repeats.
void ep_put_in_order(ep_values *instructions, LLVMValueRef function);

/// The constant for which a switch goes to that successor, which is not 0.
LLVMValueRef ep_case_value(LLVMValueRef choice, unsigned successor);

LLVMValueRef ep_first_after_phis(LLVMBasicBlockRef block);
/// Likewise, and after a landing pad or its like.
LLVMValueRef ep_first_after_pad(LLVMBasicBlockRef block);

/// Whether the block catches, throws, or ends the program.
bool ep_is_cold(LLVMBasicBlockRef block);

LLVMValueRef ep_incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from);

/// Whether nothing but this terminator leads to the block.
bool ep_is_only_way_in(LLVMValueRef terminator, LLVMBasicBlockRef block);

bool ep_has_attribute(LLVMValueRef function, const char *name);
void ep_add_attribute(LLVMValueRef function, const char *name);

void ep_add_call_attribute(LLVMValueRef call, const char *name);

/// The global of that name, declared hidden if need be.
LLVMValueRef ep_hidden_global(LLVMModuleRef module, const char *name,
                              LLVMTypeRef type);
LLVMValueRef ep_hidden_function(LLVMModuleRef module, const char *name,
                                LLVMTypeRef type);

/// Adds a constant with no name, and with the linkage, section and alignment of
/// `model`. That is how to change a global's type.
LLVMValueRef ep_add_constant_like(LLVMValueRef model, LLVMValueRef value);

/// The items of one of LLVM's own lists, such as llvm.used. There are none if
/// the module has no such list. The caller frees them, or passes them on.
ep_values ep_list_items(LLVMModuleRef module, const char *name);

/// Creates or replaces such a list, with items of that type, which it frees.
void ep_set_list(LLVMModuleRef module, const char *name, LLVMTypeRef type,
                 ep_values items);

/// Has a COFF object carry an option to the linker.
void ep_add_linker_option(LLVMModuleRef module, const char *option);

/// Adds a function with one empty block, which nothing instruments. Each
/// executable or library keeps one copy. That may come from another release,
/// LLVM or set of flags, so it is always C's `void f(void)`.
LLVMValueRef ep_add_shared_helper(LLVMModuleRef module, const char *name);

/// Marks an instruction !nosanitize, and returns it.
LLVMValueRef ep_unsanitized(LLVMValueRef instruction);

/// Marks a load as one that always gives the same, and returns it.
LLVMValueRef ep_invariant(LLVMValueRef load);

/// Builds `pointer` plus `offset` bytes, which may lead to another object. A
/// getelementptr would not do: LLVM may assume that it stays inside the first.
LLVMValueRef ep_build_offset(LLVMBuilderRef builder, LLVMValueRef pointer,
                             LLVMValueRef offset);

/// Gathers the fixed allocas at the start of the entry block, and returns the
/// instruction after them.
LLVMValueRef ep_first_after_allocas(LLVMBuilderRef builder,
                                    LLVMValueRef function);

/// Where a phi can go: before the first instruction and its debug records.
void ep_position_at_start(LLVMBuilderRef builder, LLVMBasicBlockRef block);

/// Has the builder add code that runs only on the way from a terminator to one
/// of its successors, in a new block if need be. That replaces the successor's
/// phis.
void ep_position_on_edge(LLVMBuilderRef builder, LLVMValueRef terminator,
                         unsigned successor);

/// Inserts "if (condition) {}" ahead of `place`, and has the builder add to it.
void ep_insert_if(LLVMBuilderRef builder, LLVMValueRef condition,
                  LLVMValueRef place);

/// The same, for code that is to be kept out of line.
void ep_insert_rare_if(LLVMBuilderRef builder, LLVMValueRef condition,
                       LLVMValueRef place);

/// That with an `else` too. Returns the jump with which the `else` ends.
LLVMValueRef ep_insert_rare_if_else(LLVMBuilderRef builder,
                                    LLVMValueRef condition, LLVMValueRef place);

#endif
