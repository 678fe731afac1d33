#include "increments.h"

#include "ir/edit.h"
#include "ir/intrinsics.h"

#include <llvm-c/Core.h>

void ep_remove_stray_increments(LLVMValueRef first) {
  ep_values strays = {0};
  EP_FOR_EACH_INSTRUCTION (it, ep_function_of(first))
    if (it != first && ep_is_increment(it) &&
        LLVMGetOperand(it, EP_INDEX_OPERAND) ==
            LLVMGetOperand(first, EP_INDEX_OPERAND) &&
        LLVMGetOperand(it, EP_NAME_OPERAND) ==
            LLVMGetOperand(first, EP_NAME_OPERAND))
      EP_APPEND(strays, it);
  for (size_t i = 0; i < strays.count; ++i)
    LLVMInstructionEraseFromParent(strays.items[i]);
  free((void *)strays.items);
}

static void update_intrinsics(LLVMValueRef function, LLVMValueRef name,
                              const struct ep_numbers *numbers) {
  EP_FOR_EACH_INSTRUCTION (it, function) {
    if (!ep_calls_intrinsic(it, "llvm.instrprof.") ||
        LLVMGetOperand(it, EP_NAME_OPERAND) != name)
      continue;
    ep_set_constant_operand(it, EP_HASH_OPERAND, numbers->hash);
    if (ep_is_increment(it))
      ep_set_constant_operand(it, EP_TOTAL_OPERAND, numbers->counter_count);
  }
}

static void build_call(LLVMBuilderRef builder, LLVMModuleRef module,
                       LLVMValueRef *arguments) {
  const char *name = arguments[EP_STEP_OPERAND]
                         ? "llvm.instrprof.increment.step"
                         : "llvm.instrprof.increment";
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
      module, LLVMLookupIntrinsicID(name, strlen(name)), NULL, 0);
  LLVMBuildCall2(
      builder, LLVMGlobalGetValueType(callee), callee, arguments,
      arguments[EP_STEP_OPERAND] ? EP_STEP_OPERAND + 1 : EP_STEP_OPERAND, "");
}

static LLVMValueRef build_match(LLVMBuilderRef builder, LLVMValueRef held,
                                LLVMValueRef destination) {
  LLVMValueRef matches =
      LLVMBuildICmp(builder, LLVMIntEQ, held, destination, "");
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(held));
  return LLVMBuildZExt(builder, matches, LLVMInt64TypeInContext(context), "");
}

/// A site, in terms that stay good while edges are split.
struct plan {
  struct ep_site site;
  uint32_t counter;
  unsigned successor; ///< In place of the site's target.
  LLVMValueRef step;  ///< In place of a holder that is a phi.
};

static struct plan make_plan(LLVMBuilderRef builder, struct ep_site site,
                             uint32_t counter) {
  struct plan plan = {.site = site, .counter = counter};
  while (site.target &&
         LLVMGetSuccessor(site.instruction, plan.successor) != site.target)
    ++plan.successor;
  if (site.destination && LLVMIsAPHINode(site.holder)) {
    LLVMPositionBuilderBefore(
        builder, ep_first_after_phis(LLVMGetInstructionParent(site.holder)));
    plan.step = build_match(builder, site.holder, site.destination);
  }
  return plan;
}

static void carry_out(LLVMBuilderRef builder, struct plan plan,
                      LLVMValueRef example) {
  struct ep_site site = plan.site;
  if (site.target)
    ep_position_on_edge(builder, site.instruction, plan.successor);
  else
    LLVMPositionBuilderBefore(builder, site.instruction);

  if (site.unless)
    plan.step =
        LLVMBuildXor(builder, site.unless,
                     LLVMConstInt(LLVMTypeOf(site.unless), 1, false), "");
  else if (site.destination && !plan.step)
    plan.step = build_match(
        builder,
        LLVMBuildLoad2(builder, LLVMTypeOf(site.destination), site.holder, ""),
        site.destination);
  LLVMValueRef total = LLVMGetOperand(example, EP_TOTAL_OPERAND);
  LLVMValueRef arguments[] = {
      LLVMGetOperand(example, EP_NAME_OPERAND),
      LLVMGetOperand(example, EP_HASH_OPERAND), total,
      LLVMConstInt(LLVMTypeOf(total), plan.counter, false), plan.step};
  build_call(builder, LLVMGetGlobalParent(LLVMGetCalledValue(example)),
             arguments);
}

void ep_add_increments(const struct ep_stretches *stretches,
                       LLVMValueRef example, const struct ep_numbers *numbers) {
  update_intrinsics(ep_function_of(example),
                    LLVMGetOperand(example, EP_NAME_OPERAND), numbers);
  LLVMBuilderRef builder =
      LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(example)));
  EP_LIST(struct plan) plans = {0};
  for (size_t i = 0; i < stretches->sites.count; ++i)
    if (numbers->of_stretches[i] != EP_NONE)
      EP_APPEND(plans, make_plan(builder, stretches->sites.items[i],
                                 numbers->of_stretches[i]));
  for (size_t i = 0; i < plans.count; ++i)
    carry_out(builder, plans.items[i], example);
  free(plans.items);
  LLVMDisposeBuilder(builder);
}
