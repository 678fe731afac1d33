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

LLVMValueRef ep_function_of(LLVMValueRef instruction);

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
LLVMValueRef ep_incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from);

/// Whether nothing but this terminator leads to the block.
bool ep_is_only_way_in(LLVMValueRef terminator, LLVMBasicBlockRef block);

bool ep_has_attribute(LLVMValueRef function, const char *name);
void ep_add_attribute(LLVMValueRef function, const char *name);

/// For those that IR writes in quotes.
bool ep_has_string_attribute(LLVMValueRef function, const char *name);
void ep_add_string_attribute(LLVMValueRef function, const char *name);

/// The global of that name, declared hidden if need be.
LLVMValueRef ep_hidden_global(LLVMModuleRef module, const char *name,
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

/// Adds a function with one empty block, which only this object can call, and
/// which nothing instruments.
LLVMValueRef ep_add_local_helper(LLVMModuleRef module, const char *name,
                                 LLVMTypeRef type);

/// The same, but each executable or library keeps one copy. That may come from
/// another release, LLVM or set of flags, so it is always C's `void f(void)`.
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

/// The arms of an if-else. Each holds only its branch.
struct ep_choice {
  LLVMBasicBlockRef rare, usual;
};

/// Inserts "if (seldom) {} else {}" ahead of `place`.
struct ep_choice ep_insert_choice(LLVMBuilderRef builder, LLVMValueRef seldom,
                                  LLVMValueRef place);

/// Inserts "if (condition) {}" ahead of `place`, and has the builder add to it.
void ep_insert_if(LLVMBuilderRef builder, LLVMValueRef condition,
                  LLVMValueRef place);

/// Inserts "if (seldom) goto target" ahead of `place`. The target must have no
/// phi.
void ep_insert_jump(LLVMBuilderRef builder, LLVMValueRef seldom,
                    LLVMBasicBlockRef target, LLVMValueRef place);

#endif
