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
// that are rewritten, whatever the user. A getelementptr would not do: LLVM may
// assume that it stays inside the counter.

#include "rewrite.h"

#include "counters.h"

#include <llvm-c/Core.h>
#include <string.h>

struct rewriter {
  LLVMModuleRef module;
  LLVMBuilderRef builder;
  LLVMTypeRef i32, i64;
  unsigned nosanitize;
  LLVMValueRef empty_node;
  bool wanted[EP_NO_SECTION], changed;

  LLVMValueRef function;
  LLVMValueRef loaded[EP_NO_SECTION]; ///< The biases, in `function`.
};

static void hide_from_sanitizers(LLVMValueRef access, void *context) {
  struct rewriter *self = context;
  if (LLVMGetMetadata(access, self->nosanitize))
    return;
  LLVMSetMetadata(access, self->nosanitize, self->empty_node);
  self->changed = true;
}

static LLVMValueRef load_bias(struct rewriter *self, enum ep_section section) {
  if (self->loaded[section])
    return self->loaded[section];
  LLVMValueRef first =
      LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(self->function));
  while (LLVMIsAAllocaInst(first))
    first = LLVMGetNextInstruction(first);
  LLVMPositionBuilderBefore(self->builder, first);
  LLVMValueRef bias = LLVMBuildLoad2(self->builder, self->i64,
                                     ep_bias(self->module, section), "bias");
  hide_from_sanitizers(bias, self);
  return self->loaded[section] = bias;
}

/// Builds `pointer` plus the bias of `section`, ahead of `place`.
static LLVMValueRef add_bias(struct rewriter *self, LLVMValueRef pointer,
                             enum ep_section section, LLVMValueRef place) {
  LLVMValueRef bias = load_bias(self, section);
  LLVMPositionBuilderBefore(self->builder, place);
  LLVMValueRef address =
      LLVMBuildPtrToInt(self->builder, pointer, self->i64, "");
  return LLVMBuildIntToPtr(self->builder,
                           LLVMBuildAdd(self->builder, bias, address, ""),
                           LLVMTypeOf(pointer), "counter");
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

static void rewrite_function(struct rewriter *self, LLVMValueRef function) {
  self->function = function;
  memset((void *)self->loaded, 0, sizeof self->loaded);
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef it = LLVMGetFirstInstruction(block); it;
         it = LLVMGetNextInstruction(it)) {
      ep_visit_accesses(it, hide_from_sanitizers, self);
      enum ep_section looked_up = ep_section_of_lookup(it);
      if (looked_up != EP_NO_SECTION && self->wanted[looked_up])
        rewrite_lookup(self, it, looked_up);
      else if (LLVMIsAPHINode(it))
        rewrite_phi(self, it);
      else
        rewrite_operands(self, it);
    }
  self->changed |=
      self->loaded[EP_COUNTER_SECTION] || self->loaded[EP_BITMAP_SECTION];
}

bool ep_rewrite(LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  static const char nosanitize[] = "nosanitize";
  struct rewriter self = {
      .module = module,
      .builder = LLVMCreateBuilderInContext(context),
      .i32 = LLVMInt32TypeInContext(context),
      .i64 = LLVMInt64TypeInContext(context),
      .nosanitize =
          LLVMGetMDKindIDInContext(context, nosanitize, sizeof nosanitize - 1),
      .empty_node =
          LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)),
  };
  // A bias in use means that we or LLVM have been here. Later passes can make
  // the sum hard to recognise, and adding twice would be fatal, whereas the
  // runtime copes with code that does not add at all.
  for (enum ep_section section = 0; section < EP_NO_SECTION; ++section) {
    LLVMValueRef bias = LLVMGetNamedGlobal(module, ep_bias_name(section));
    self.wanted[section] = !bias || !LLVMGetFirstUse(bias);
  }

  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    rewrite_function(&self, function);
  LLVMDisposeBuilder(self.builder);
  return self.changed;
}
