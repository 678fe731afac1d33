#include "edit.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Core.h>
#include <llvm/Config/llvm-config.h>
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

bool ep_only_computes(LLVMValueRef it) {
  switch (LLVMGetInstructionOpcode(it)) {
  case LLVMSDiv:
  case LLVMSRem:
  case LLVMUDiv:
  case LLVMURem:
    return LLVMIsAConstantInt(LLVMGetOperand(it, 1)) &&
           LLVMConstIntGetSExtValue(LLVMGetOperand(it, 1)) > 0;
  case LLVMExtractValue:
  case LLVMGetElementPtr:
  case LLVMInsertElement:
  case LLVMInsertValue:
  case LLVMSelect:
    return true;
  default:
    return LLVMIsABinaryOperator(it) || LLVMIsACastInst(it) ||
           LLVMIsACmpInst(it);
  }
}

static bool may_be_last(LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMCall:
    return !LLVMIsADbgInfoIntrinsic(instruction) &&
           !ep_calls_intrinsic(instruction, "llvm.lifetime.");
  case LLVMLoad:
  case LLVMStore:
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
  case LLVMSDiv:
  case LLVMUDiv:
  case LLVMSRem:
  case LLVMURem:
    return true;
  default:
    return false;
  }
}

bool ep_follows_surely(LLVMValueRef earlier, LLVMValueRef later) {
  if (LLVMGetInstructionParent(earlier) != LLVMGetInstructionParent(later))
    return false;
  for (LLVMValueRef it = earlier; (it = LLVMGetNextInstruction(it)) != later;)
    if (may_be_last(it))
      return false;
  return true;
}

LLVMValueRef ep_function_of(LLVMValueRef instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMModuleRef ep_module_of(LLVMBuilderRef builder) {
  return LLVMGetGlobalParent(
      LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
}

static LLVMContextRef context_of(LLVMValueRef value) {
  return LLVMGetTypeContext(LLVMTypeOf(value));
}

LLVMBuilderRef ep_builder_for(LLVMValueRef value) {
  return LLVMCreateBuilderInContext(context_of(value));
}

LLVMValueRef ep_only_user(LLVMValueRef value) {
  LLVMUseRef use = LLVMGetFirstUse(value);
  return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

bool ep_is_one(LLVMValueRef value) {
  return LLVMIsAConstantInt(value) && LLVMConstIntGetZExtValue(value) == 1;
}

static bool is_vector(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

unsigned ep_element_count(LLVMValueRef value) {
  return is_vector(value) ? LLVMGetVectorSize(LLVMTypeOf(value)) : 1;
}

static LLVMValueRef index_for(LLVMValueRef value, unsigned index) {
  return LLVMConstInt(LLVMInt64TypeInContext(context_of(value)), index, false);
}

LLVMValueRef ep_build_element(LLVMBuilderRef builder, LLVMValueRef value,
                              unsigned index) {
  return is_vector(value) ? LLVMBuildExtractElement(builder, value,
                                                    index_for(value, index), "")
                          : value;
}

LLVMValueRef ep_build_element_address(LLVMBuilderRef builder,
                                      LLVMValueRef address, LLVMTypeRef element,
                                      unsigned index) {
  LLVMValueRef first =
      LLVMBuildBitCast(builder, address, LLVMPointerType(element, 0), "");
  LLVMValueRef offset = index_for(address, index);
  return index ? LLVMBuildGEP2(builder, element, first, &offset, 1, "") : first;
}

LLVMValueRef ep_without_cast(LLVMValueRef constant) {
  return LLVMIsAConstantExpr(constant) ? LLVMGetOperand(constant, 0) : constant;
}

void ep_set_constant_operand(LLVMValueRef user, unsigned operand,
                             uint64_t value) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(user, operand));
  LLVMSetOperand(user, operand, LLVMConstInt(type, value, false));
}

void ep_put_in_order(ep_values *instructions, LLVMValueRef function) {
  if (!instructions->count)
    return;
  ep_values ordered = {0};
  ep_number(instructions);
  EP_FOR_EACH_INSTRUCTION (it, function)
    if (ep_is_among(instructions, it))
      EP_APPEND(ordered, it);
  free((void *)instructions->items);
  *instructions = ordered;
}

ep_values ep_blocks_of(LLVMValueRef function) {
  ep_values blocks = {0};
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    EP_APPEND(blocks, LLVMBasicBlockAsValue(block));
  return blocks;
}

LLVMValueRef ep_case_value(LLVMValueRef choice, unsigned successor) {
#if LLVM_VERSION_MAJOR >= 22
  return LLVMGetSwitchCaseValue(choice, successor);
#else
  return LLVMGetOperand(choice, 2 * successor);
#endif
}

LLVMValueRef ep_first_after_phis(LLVMBasicBlockRef block) {
  LLVMValueRef it = LLVMGetFirstInstruction(block);
  while (LLVMIsAPHINode(it))
    it = LLVMGetNextInstruction(it);
  return it;
}

LLVMValueRef ep_first_after_pad(LLVMBasicBlockRef block) {
  LLVMValueRef it = ep_first_after_phis(block);
  return LLVMIsALandingPadInst(it) || LLVMIsAFuncletPadInst(it)
             ? LLVMGetNextInstruction(it)
             : it;
}

bool ep_is_cold(LLVMBasicBlockRef block) {
  return LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(block)) ||
         ep_first_after_pad(block) != ep_first_after_phis(block);
}

LLVMValueRef ep_incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from) {
  unsigned i = 0;
  while (LLVMGetIncomingBlock(phi, i) != from)
    ++i;
  return LLVMGetIncomingValue(phi, i);
}

bool ep_is_only_way_in(LLVMValueRef terminator, LLVMBasicBlockRef block) {
  for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)); use;
       use = LLVMGetNextUse(use))
    if (LLVMGetUser(use) != terminator)
      return false;
  return true;
}

static unsigned attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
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

void ep_add_call_attribute(LLVMValueRef call, const char *name) {
  LLVMAddCallSiteAttribute(
      call, LLVMAttributeFunctionIndex,
      LLVMCreateEnumAttribute(context_of(call), attribute_kind(name), 0));
}

LLVMValueRef ep_hidden_function(LLVMModuleRef module, const char *name,
                                LLVMTypeRef type) {
  LLVMValueRef function = LLVMGetNamedFunction(module, name);
  if (function)
    return function;
  function = LLVMAddFunction(module, name, type);
  LLVMSetVisibility(function, LLVMHiddenVisibility);
  return function;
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

LLVMValueRef ep_add_constant_like(LLVMValueRef model, LLVMValueRef value) {
  LLVMValueRef global =
      LLVMAddGlobal(LLVMGetGlobalParent(model), LLVMTypeOf(value), "");
  LLVMSetInitializer(global, value);
  LLVMSetGlobalConstant(global, true);
  LLVMSetLinkage(global, LLVMGetLinkage(model));
  LLVMSetVisibility(global, LLVMGetVisibility(model));
  LLVMSetSection(global, LLVMGetSection(model));
  LLVMSetAlignment(global, LLVMGetAlignment(model));
  return global;
}

ep_values ep_list_items(LLVMModuleRef module, const char *name) {
  ep_values items = {0};
  LLVMValueRef list = LLVMGetNamedGlobal(module, name);
  unsigned count = list ? LLVMGetArrayLength(LLVMGlobalGetValueType(list)) : 0;
  for (unsigned i = 0; i < count; ++i)
    EP_APPEND(items, LLVMGetAggregateElement(LLVMGetInitializer(list), i));
  return items;
}

void ep_set_list(LLVMModuleRef module, const char *name, LLVMTypeRef type,
                 ep_values items) {
  // A global cannot change its type, which includes the length.
  LLVMValueRef old = LLVMGetNamedGlobal(module, name);
  LLVMValueRef array = LLVMConstArray(type, items.items, (unsigned)items.count);
  LLVMValueRef list = LLVMAddGlobal(module, LLVMTypeOf(array), "");
  LLVMSetLinkage(list, LLVMAppendingLinkage);
  LLVMSetInitializer(list, array);
  if (old && LLVMGetSection(old))
    LLVMSetSection(list, LLVMGetSection(old));
  if (old)
    LLVMDeleteGlobal(old);
  LLVMSetValueName2(list, name, strlen(name));
  free((void *)items.items);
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

LLVMValueRef ep_add_shared_helper(LLVMModuleRef module, const char *name) {
  LLVMTypeRef nothing = LLVMVoidTypeInContext(LLVMGetModuleContext(module));
  LLVMValueRef helper = ep_hidden_function(
      module, name, LLVMFunctionType(nothing, NULL, 0, false));
  LLVMSetLinkage(helper, LLVMLinkOnceODRLinkage);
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

void ep_position_at_start(LLVMBuilderRef builder, LLVMBasicBlockRef block) {
#if LLVM_VERSION_MAJOR >= 19
  LLVMPositionBuilderBeforeInstrAndDbgRecords(builder,
                                              LLVMGetFirstInstruction(block));
#else
  LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(block));
#endif
}

/// The C API cannot change a phi's blocks, so this makes another phi.
static void redirect_phi(LLVMBuilderRef builder, LLVMValueRef phi,
                         LLVMBasicBlockRef from, LLVMBasicBlockRef through) {
  LLVMPositionBuilderBefore(builder, phi);
  LLVMValueRef copy = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
  LLVMValueRef value = ep_incoming_value(phi, from);
  LLVMAddIncoming(copy, &value, &through, 1);
  for (unsigned i = 0; i < LLVMCountIncoming(phi); ++i) {
    LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
    value = LLVMGetIncomingValue(phi, i);
    if (block != from)
      LLVMAddIncoming(copy, &value, &block, 1);
  }
  LLVMReplaceAllUsesWith(phi, copy);
  LLVMInstructionEraseFromParent(phi);
}

void ep_position_on_edge(LLVMBuilderRef builder, LLVMValueRef terminator,
                         unsigned successor) {
  LLVMBasicBlockRef target = LLVMGetSuccessor(terminator, successor);
  if (ep_is_only_way_in(terminator, target)) {
    LLVMPositionBuilderBefore(builder, ep_first_after_phis(target));
    return;
  }

  LLVMBasicBlockRef edge =
      LLVMInsertBasicBlockInContext(context_of(terminator), target, "edge");
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); ++i)
    if (LLVMGetSuccessor(terminator, i) == target)
      LLVMSetSuccessor(terminator, i, edge);
  for (LLVMValueRef it = LLVMGetFirstInstruction(target), next;
       LLVMIsAPHINode(it); it = next) {
    next = LLVMGetNextInstruction(it);
    redirect_phi(builder, it, LLVMGetInstructionParent(terminator), edge);
  }
  LLVMPositionBuilderAtEnd(builder, edge);
  LLVMSetCurrentDebugLocation2(builder, NULL);
  LLVMPositionBuilderBefore(builder, LLVMBuildBr(builder, target));
}

/// Returns the branch.
static LLVMValueRef insert_if(LLVMBuilderRef builder, LLVMValueRef condition,
                              LLVMValueRef place) {
  LLVMPositionBuilderAtEnd(builder, split_before(builder, place));
  LLVMBasicBlockRef tail = LLVMGetInstructionParent(place);
  LLVMBasicBlockRef then =
      LLVMInsertBasicBlockInContext(context_of(place), tail, "then");
  LLVMValueRef branch = LLVMBuildCondBr(builder, condition, then, tail);
  LLVMPositionBuilderAtEnd(builder, then);
  LLVMPositionBuilderBefore(builder, LLVMBuildBr(builder, tail));
  return branch;
}

void ep_insert_if(LLVMBuilderRef builder, LLVMValueRef condition,
                  LLVMValueRef place) {
  insert_if(builder, condition, place);
}

void ep_insert_rare_if(LLVMBuilderRef builder, LLVMValueRef condition,
                       LLVMValueRef place) {
  static const char name[] = "branch_weights";
  LLVMContextRef context = context_of(condition);
  LLVMTypeRef i32 = LLVMInt32TypeInContext(context);
  LLVMMetadataRef weights[] = {
      LLVMMDStringInContext2(context, name, sizeof name - 1),
      LLVMValueAsMetadata(LLVMConstInt(i32, 1, false)),
      LLVMValueAsMetadata(LLVMConstInt(i32, 1 << 20, false))};
  set_metadata(insert_if(builder, condition, place), "prof", weights, 3);
}

LLVMValueRef ep_insert_rare_if_else(LLVMBuilderRef builder,
                                    LLVMValueRef condition,
                                    LLVMValueRef place) {
  ep_insert_rare_if(builder, condition, place);
  LLVMBasicBlockRef then = LLVMGetInsertBlock(builder);
  LLVMValueRef branch =
      LLVMGetBasicBlockTerminator(LLVMGetPreviousBasicBlock(then));
  LLVMBasicBlockRef tail = LLVMGetInstructionParent(place);
  LLVMBasicBlockRef otherwise =
      LLVMInsertBasicBlockInContext(context_of(place), tail, "else");
  LLVMSetSuccessor(branch, 1, otherwise);
  LLVMPositionBuilderAtEnd(builder, otherwise);
  LLVMValueRef end = LLVMBuildBr(builder, tail);
  // Without optimisation, blocks stay in this order.
  LLVMMoveBasicBlockAfter(then, LLVMGetLastBasicBlock(ep_function_of(place)));
  LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(then));
  return end;
}
