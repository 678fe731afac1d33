#include "training.h"

#include "abi.h"
#include "branches.h"
#include "ir/counters.h"
#include "ir/edit.h"
#include "ir/intrinsics.h"
#include "ir/target.h"
#include "profdata.h"

#include <llvm-c/Core.h>

/// Builds increments like LLVM's own, for the second record.
struct counter {
  LLVMBuilderRef builder;
  LLVMValueRef operands[EP_STEP_OPERAND + 1];
};

/// With a null `step`, it adds 1.
static void build_increment(struct counter *self, uint32_t index,
                            LLVMValueRef step) {
  const char *name =
      step ? "llvm.instrprof.increment.step" : "llvm.instrprof.increment";
  LLVMValueRef intrinsic = LLVMGetIntrinsicDeclaration(
      ep_module_of(self->builder), LLVMLookupIntrinsicID(name, strlen(name)),
      NULL, 0);
  self->operands[EP_INDEX_OPERAND] =
      LLVMConstInt(LLVMTypeOf(self->operands[EP_TOTAL_OPERAND]), index, false);
  self->operands[EP_STEP_OPERAND] = step;
  LLVMBuildCall2(self->builder, LLVMGlobalGetValueType(intrinsic), intrinsic,
                 self->operands, EP_STEP_OPERAND + (step != NULL), "");
}

static void count_outcome(struct counter *self,
                          struct ep_outcome_of_branch outcome) {
  LLVMValueRef it = outcome.instruction, step = NULL;
  if (outcome.counted == EP_ON_EDGE) {
    ep_position_on_edge(self->builder, it, outcome.successor);
  } else if (outcome.counted == EP_IN_TARGET) {
    LLVMPositionBuilderBefore(
        self->builder,
        ep_first_after_pad(LLVMGetSuccessor(it, outcome.successor)));
  } else {
    LLVMPositionBuilderBefore(self->builder, it);
    step = LLVMBuildZExt(self->builder,
                         LLVMBuildNot(self->builder, LLVMGetOperand(it, 0), ""),
                         LLVMTypeOf(self->operands[EP_HASH_OPERAND]), "");
  }
  build_increment(self, outcome.counter, step);
}

/// The variable with the record's name. Lowering names the counters after it.
static LLVMValueRef add_name(LLVMValueRef increment) {
  LLVMValueRef operand = LLVMGetOperand(increment, EP_NAME_OPERAND),
               model = ep_without_cast(operand);
  uint64_t hash = ep_constant_operand(increment, EP_HASH_OPERAND);
  size_t length;
  const char *text = LLVMGetAsString(LLVMGetInitializer(model), &length);
  char *name = ep_name_of_branches(text, length, hash);
  LLVMValueRef variable = ep_add_constant_like(
      model, LLVMConstStringInContext(LLVMGetTypeContext(LLVMTypeOf(model)),
                                      name, (unsigned)strlen(name), true));
  free(name);
  text = LLVMGetValueName2(model, &length);
  name = ep_name_of_branches(text, length, hash);
  LLVMSetValueName2(variable, name, strlen(name));
  free(name);
  return LLVMConstBitCast(variable, LLVMTypeOf(operand));
}

/// Lowering takes a function's first increment for that of the record with its
/// value profile. So this adds 0 to that record, which the optimiser removes.
static void build_no_increment(LLVMBuilderRef builder, LLVMValueRef model) {
  struct counter llvms = {.builder = builder};
  for (unsigned i = 0; i < EP_INDEX_OPERAND; ++i)
    llvms.operands[i] = LLVMGetOperand(model, i);
  build_increment(&llvms, 0,
                  LLVMConstNull(LLVMTypeOf(llvms.operands[EP_HASH_OPERAND])));
}

static LLVMValueRef first_increment(LLVMValueRef function) {
  EP_FOR_EACH_INSTRUCTION (it, function)
    if (ep_is_increment(it))
      return it;
  return NULL;
}

static void count_branches_of(LLVMBuilderRef builder, LLVMValueRef function) {
  LLVMValueRef model = first_increment(function);
  if (!model)
    return;
  struct ep_branches branches = ep_list_branches(function);
  // With one block, LLVM's only counter is that of the entry.
  if (LLVMCountBasicBlocks(function) > 1 || branches.outcomes.count) {
    struct counter self = {
        builder,
        {add_name(model),
         LLVMConstInt(LLVMTypeOf(LLVMGetOperand(model, EP_HASH_OPERAND)),
                      branches.hash, false),
         LLVMConstInt(LLVMTypeOf(LLVMGetOperand(model, EP_TOTAL_OPERAND)),
                      branches.counter_count, false)}};
    ep_first_after_allocas(builder, function);
    build_no_increment(builder, model);
    build_increment(&self, 0, NULL);
    // Outcomes that share a counter come after the first to have it.
    for (uint32_t i = 0, next = 1; i < branches.outcomes.count; ++i)
      if (branches.outcomes.items[i].counter == next) {
        count_outcome(&self, branches.outcomes.items[i]);
        ++next;
      }
  }
  free(branches.outcomes.items);
}

void ep_count_branches(LLVMModuleRef module) {
  if (ep_target_of(module) == EP_GPU ||
      ep_profile_version(module) &
          (EP_KIND_CONTEXT_SENSITIVE | EP_KIND_DEBUG_CORRELATED |
           EP_KIND_BYTE_COVERAGE | EP_KIND_TEMPORAL))
    return;
  LLVMBuilderRef builder =
      LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    count_branches_of(builder, function);
  LLVMDisposeBuilder(builder);
}

void ep_clear_addresses_of_branches(LLVMModuleRef module) {
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
       global = LLVMGetNextGlobal(global)) {
    size_t length;
    const char *name = LLVMGetValueName2(global, &length);
    if (!ep_starts_with(name, "__profd_") || !ep_is_for_branches(name, length))
      continue;
    LLVMValueRef record = LLVMGetInitializer(global);
    ep_values fields = {0};
    for (int i = 0; i < LLVMGetNumOperands(record); ++i) {
      LLVMValueRef field = LLVMGetOperand(record, (unsigned)i);
      LLVMTypeRef type = LLVMTypeOf(field);
      EP_APPEND(fields, LLVMGetTypeKind(type) == LLVMPointerTypeKind
                            ? LLVMConstNull(type)
                            : field);
    }
    LLVMSetInitializer(global,
                       LLVMConstNamedStruct(LLVMTypeOf(record), fields.items,
                                            (unsigned)fields.count));
    free((void *)fields.items);
  }
}
