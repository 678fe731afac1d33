// Adds the module's bias to every counter address:
//
//   store i64 %count, ptr @__profc_f
//
// becomes
//
//   %bias = load i64, ptr @__llvm_profile_counter_bias    ; once, on entry
//   ...
//   %sum = add i64 %bias, ptrtoint (ptr @__profc_f to i64)
//   %counter = inttoptr i64 %sum to ptr
//   store i64 %count, ptr %counter, !nosanitize !{}
//
// This runs after the optimiser, which thus knows which counter is which. By
// then addresses also sit in phis, selects, vectors and tables, so it is uses
// that are rewritten, whatever the user.

#include "bias.h"

#include "ir/counters.h"
#include "ir/edit.h"
#include "ir/target.h"

#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

struct rewriter {
  LLVMModuleRef module;
  LLVMBuilderRef builder;
  LLVMTypeRef i32, i64;
  bool wanted[EP_NO_SECTION], changed;

  // For the function at hand.
  LLVMValueRef function;
  LLVMValueRef biases[EP_NO_SECTION];
  ep_values users; ///< The instructions that name a counter or a bitmap.

  LLVMValueRef last_pointer, last_sum; ///< Of the latest add_bias.
};

static void hide_from_sanitizers(LLVMValueRef access, void *context) {
  (void)context;
  ep_unsanitized(access);
}

static LLVMValueRef load_bias(struct rewriter *self, enum ep_section section) {
  if (!self->biases[section]) {
    LLVMPositionBuilderBefore(
        self->builder, ep_first_after_allocas(self->builder, self->function));
    self->biases[section] = ep_unsanitized(LLVMBuildLoad2(
        self->builder, self->i64, ep_bias(self->module, section), "bias"));
    // Either value that it ever has is right. Saying that it has only one lets
    // the code generator load it again rather than spill it. But on Windows the
    // values lead to different counts, and an update must keep to one.
    if (ep_target_of(self->module) != EP_WINDOWS)
      ep_invariant(self->biases[section]);
  }
  return self->biases[section];
}

/// Whether the last instruction but one before `store` loads from `address`.
static bool ends_update_of(LLVMValueRef store, LLVMValueRef address) {
  LLVMValueRef sum = LLVMGetPreviousInstruction(store);
  LLVMValueRef load = sum ? LLVMGetPreviousInstruction(sum) : NULL;
  return LLVMIsALoadInst(load) && LLVMGetOperand(load, 0) == address;
}

/// Builds `pointer` plus the bias of `section`, ahead of `place`.
static LLVMValueRef add_bias(struct rewriter *self, LLVMValueRef pointer,
                             enum ep_section section, LLVMValueRef place) {
  LLVMValueRef bias = load_bias(self, section);
  // A catchswitch must be alone in its block, so a phi's value from there is
  // worked out in the block of the bias, which every path has been through.
  if (LLVMIsACatchSwitchInst(place))
    place = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(bias));
  // Without optimisation, nothing else would share the sum between an update's
  // load and its store.
  if (pointer == self->last_pointer && LLVMIsAStoreInst(place) &&
      ends_update_of(place, self->last_sum))
    return self->last_sum;
  LLVMPositionBuilderBefore(self->builder, place);
  self->last_pointer = pointer;
  return self->last_sum = ep_build_offset(self->builder, pointer, bias);
}

/// Returns the constant, with a bias wherever it needs one.
static LLVMValueRef relocate(struct rewriter *self, LLVMValueRef constant,
                             LLVMValueRef place) {
  enum ep_section section = ep_section_of(constant);
  if (section == EP_NO_SECTION)
    return constant;
  LLVMTypeRef type = LLVMTypeOf(constant);
  if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
    return self->wanted[section] ? add_bias(self, constant, section, place)
                                 : constant;

  LLVMValueRef vector = constant;
  for (unsigned i = 0; i < LLVMGetVectorSize(type); ++i) {
    LLVMValueRef index = LLVMConstInt(self->i32, i, false);
    LLVMValueRef element = LLVMConstExtractElement(constant, index);
    LLVMValueRef relocated = relocate(self, element, place);
    if (relocated != element)
      vector =
          LLVMBuildInsertElement(self->builder, vector, relocated, index, "");
  }
  return vector;
}

static void rewrite_phi(struct rewriter *self, LLVMValueRef phi) {
  unsigned count = LLVMCountIncoming(phi);
  for (unsigned i = 0; i < count; ++i) {
    LLVMValueRef value = LLVMGetIncomingValue(phi, i);
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    LLVMValueRef relocated =
        relocate(self, value, LLVMGetBasicBlockTerminator(from));
    // A block with several edges to the phi must give one value for all.
    for (unsigned j = i; relocated != value && j < count; ++j)
      if (LLVMGetIncomingBlock(phi, j) == from)
        LLVMSetOperand(phi, j, relocated);
  }
}

static void rewrite_operands(struct rewriter *self, LLVMValueRef instruction) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); ++i) {
    LLVMValueRef operand = LLVMGetOperand(instruction, (unsigned)i);
    LLVMValueRef relocated = relocate(self, operand, instruction);
    if (relocated != operand)
      LLVMSetOperand(instruction, (unsigned)i, relocated);
  }
}

static void rewrite_lookup(struct rewriter *self, LLVMValueRef lookup,
                           enum ep_section section) {
  LLVMValueRef relocated =
      add_bias(self, lookup, section, LLVMGetNextInstruction(lookup));
  LLVMValueRef cast = LLVMGetOperand(LLVMGetOperand(relocated, 0), 1);
  LLVMReplaceAllUsesWith(lookup, relocated);
  LLVMSetOperand(cast, 0, lookup);
}

static void rewrite_user(struct rewriter *self, LLVMValueRef user) {
  enum ep_section looked_up = ep_section_of_lookup(user);
  if (looked_up != EP_NO_SECTION && self->wanted[looked_up])
    rewrite_lookup(self, user, looked_up);
  else if (LLVMIsAPHINode(user))
    rewrite_phi(self, user);
  else
    rewrite_operands(self, user);
}

static void rewrite_function(struct rewriter *self, LLVMValueRef function) {
  self->function = function;
  memset(self->biases, 0, sizeof self->biases);
  self->users.count = 0;
  EP_FOR_EACH_INSTRUCTION (it, function)
    if (ep_visit_accesses(it, hide_from_sanitizers, NULL))
      EP_APPEND(self->users, it);
  self->changed |= self->users.count != 0;
  for (size_t i = 0; i < self->users.count; ++i)
    rewrite_user(self, self->users.items[i]);
}

static bool is_used(LLVMModuleRef module, const char *name) {
  LLVMValueRef global = LLVMGetNamedGlobal(module, name);
  return global && LLVMGetFirstUse(global);
}

bool ep_add_biases(LLVMModuleRef module, bool to_counters, bool to_bitmaps) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  struct rewriter self = {
      .module = module,
      .builder = LLVMCreateBuilderInContext(context),
      .i32 = LLVMInt32TypeInContext(context),
      .i64 = LLVMInt64TypeInContext(context),
      .wanted = {to_counters, to_bitmaps},
  };
  // A bias in use means that we or LLVM have been here. Later passes can make
  // the sum hard to recognise, and adding twice would be fatal, whereas the
  // runtime copes with code that does not add at all.
  for (enum ep_section section = 0; section < EP_NO_SECTION; ++section)
    self.wanted[section] &= !is_used(module, ep_bias_name(section));

  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    rewrite_function(&self, function);
  LLVMDisposeBuilder(self.builder);
  free(self.users.items);
  return self.changed;
}
