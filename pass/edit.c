#include "edit.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Core.h>
#include <string.h>

bool ep_starts_with(const char *string, const char *prefix) {
  return !strncmp(string, prefix, strlen(prefix));
}

bool ep_calls_intrinsic(LLVMValueRef instruction, const char *prefix) {
  size_t length;
  return LLVMIsAIntrinsicInst(instruction) &&
         ep_starts_with(
             LLVMGetValueName2(LLVMGetCalledValue(instruction), &length),
             prefix);
}

static unsigned attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

static LLVMContextRef context_of(LLVMValueRef value) {
  return LLVMGetTypeContext(LLVMTypeOf(value));
}

bool ep_has_attribute(LLVMValueRef function, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                     attribute_kind(name));
}

void ep_add_attribute(LLVMValueRef function, const char *name) {
  LLVMAddAttributeAtIndex(
      function, LLVMAttributeFunctionIndex,
      LLVMCreateEnumAttribute(context_of(function), attribute_kind(name), 0));
}

LLVMValueRef ep_hidden_global(LLVMModuleRef module, const char *name,
                              LLVMTypeRef type) {
  LLVMValueRef global = LLVMGetNamedGlobal(module, name);
  if (global)
    return global;
  global = LLVMAddGlobal(module, type, name);
  LLVMSetVisibility(global, LLVMHiddenVisibility);
  return global;
}

void ep_add_linker_option(LLVMModuleRef module, const char *option) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMMetadataRef string =
      LLVMMDStringInContext2(context, option, strlen(option));
  LLVMAddNamedMetadataOperand(
      module, "llvm.linker.options",
      LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &string, 1)));
}

/// Gives `to` the attribute of that name, if any other function has it.
static void inherit_attribute(LLVMValueRef to, const char *name) {
  for (LLVMValueRef from = LLVMGetFirstFunction(LLVMGetGlobalParent(to)); from;
       from = LLVMGetNextFunction(from)) {
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(
        from, LLVMAttributeFunctionIndex, name, (unsigned)strlen(name));
    if (attribute) {
      LLVMAddAttributeAtIndex(to, LLVMAttributeFunctionIndex, attribute);
      return;
    }
  }
}

LLVMValueRef ep_add_helper(LLVMModuleRef module, const char *name,
                           LLVMTypeRef type) {
  LLVMValueRef helper = LLVMAddFunction(module, name, type);
  LLVMSetLinkage(helper, LLVMLinkOnceODRLinkage);
  LLVMSetVisibility(helper, LLVMHiddenVisibility);
  LLVMSetComdat(helper, LLVMGetOrInsertComdat(module, name));
  ep_add_attribute(helper, "nounwind");
  ep_add_attribute(helper, "noprofile");
  ep_add_attribute(helper, "nosanitize_coverage");
  ep_add_attribute(helper, "disable_sanitizer_instrumentation");
  // The loader calls a constructor through a pointer.
  inherit_attribute(helper, "branch-target-enforcement");
  LLVMAppendBasicBlockInContext(context_of(helper), helper, "entry");
  return helper;
}

static void set_metadata(LLVMValueRef instruction, const char *kind,
                         LLVMMetadataRef *operands, size_t count) {
  LLVMContextRef context = context_of(instruction);
  LLVMSetMetadata(
      instruction,
      LLVMGetMDKindIDInContext(context, kind, (unsigned)strlen(kind)),
      LLVMMetadataAsValue(context,
                          LLVMMDNodeInContext2(context, operands, count)));
}

LLVMValueRef ep_unsanitized(LLVMValueRef instruction) {
  set_metadata(instruction, "nosanitize", NULL, 0);
  return instruction;
}

LLVMValueRef ep_invariant(LLVMValueRef load) {
  set_metadata(load, "invariant.load", NULL, 0);
  return load;
}

LLVMValueRef ep_build_offset(LLVMBuilderRef builder, LLVMValueRef pointer,
                             LLVMValueRef offset) {
  LLVMValueRef address =
      LLVMBuildPtrToInt(builder, pointer, LLVMTypeOf(offset), "");
  return LLVMBuildIntToPtr(builder, LLVMBuildAdd(builder, offset, address, ""),
                           LLVMTypeOf(pointer), "counter");
}

/// Moves an instruction to the builder's position, with its own debug location.
static void move_to(LLVMBuilderRef builder, LLVMValueRef instruction) {
  LLVMSetCurrentDebugLocation2(builder, NULL);
  if (LLVMGetInstructionParent(instruction))
    LLVMInstructionRemoveFromParent(instruction);
  size_t length;
  LLVMInsertIntoBuilderWithName(builder, instruction,
                                LLVMGetValueName2(instruction, &length));
}

/// The intrinsic lists the allocas that SEH filters use.
static bool lays_out_frame(LLVMValueRef instruction) {
  return (LLVMIsAAllocaInst(instruction) &&
          LLVMIsAConstantInt(LLVMGetOperand(instruction, 0))) ||
         ep_calls_intrinsic(instruction, "llvm.localescape");
}

LLVMValueRef ep_first_after_allocas(LLVMBuilderRef builder,
                                    LLVMValueRef function) {
  LLVMValueRef first =
      LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
  while (lays_out_frame(first))
    first = LLVMGetNextInstruction(first);
  LLVMPositionBuilderBefore(builder, first);
  for (LLVMValueRef it = first, next; it; it = next) {
    next = LLVMGetNextInstruction(it);
    if (lays_out_frame(it))
      move_to(builder, it);
  }
  return first;
}

/// Moves what precedes `place` to a new block, which takes over all the ways
/// into the old one and has no terminator yet.
static LLVMBasicBlockRef split_before(LLVMBuilderRef builder,
                                      LLVMValueRef place) {
  LLVMBasicBlockRef tail = LLVMGetInstructionParent(place);
  LLVMBasicBlockRef head =
      LLVMInsertBasicBlockInContext(context_of(place), tail, "");
  LLVMPositionBuilderAtEnd(builder, head);
  for (LLVMValueRef it; (it = LLVMGetFirstInstruction(tail)) != place;)
    move_to(builder, it);

  // With its terminator, the replacement would reach its successors' phis too.
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(tail);
  LLVMInstructionRemoveFromParent(terminator);
  LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(tail),
                         LLVMBasicBlockAsValue(head));
  LLVMPositionBuilderAtEnd(builder, tail);
  move_to(builder, terminator);
  return head;
}

struct ep_choice ep_insert_choice(LLVMBuilderRef builder, LLVMValueRef seldom,
                                  LLVMValueRef place) {
  LLVMContextRef context = context_of(place);
  LLVMBasicBlockRef head = split_before(builder, place);
  LLVMBasicBlockRef tail = LLVMGetInstructionParent(place);
  struct ep_choice choice;
  choice.rare = LLVMInsertBasicBlockInContext(context, tail, "rare");
  choice.usual = LLVMInsertBasicBlockInContext(context, tail, "usual");
  LLVMPositionBuilderAtEnd(builder, choice.rare);
  LLVMBuildBr(builder, tail);
  LLVMPositionBuilderAtEnd(builder, choice.usual);
  LLVMBuildBr(builder, tail);

  static const char name[] = "branch_weights";
  LLVMTypeRef i32 = LLVMInt32TypeInContext(context);
  LLVMMetadataRef weights[] = {
      LLVMMDStringInContext2(context, name, sizeof name - 1),
      LLVMValueAsMetadata(LLVMConstInt(i32, 1, false)),
      LLVMValueAsMetadata(LLVMConstInt(i32, 1 << 20, false))};
  LLVMPositionBuilderAtEnd(builder, head);
  set_metadata(LLVMBuildCondBr(builder, seldom, choice.rare, choice.usual),
               "prof", weights, 3);
  return choice;
}
