// Each update is one atomic addition by now; see updates.h. Here
//
//   atomicrmw add ptr @__profc_f, i64 1 monotonic
//
// becomes
//
//   %half_bias = call i64 @__everprof_find_lane()   ; where lookups.c says
//   ...
//   atomicrmw add ptr (@__profc_f + 2 * %half_bias), i64 1 monotonic
//
// On x86-64, the addition takes no lock unless the lane is shared; see x86.c.
// It is still one instruction, which no signal handler can interrupt. AArch64
// has no such instruction but the atomic one.

#include "threads.h"

#include "abi.h"
#include "ir/counters.h"
#include "ir/cxx_api.h"
#include "ir/edit.h"
#include "ir/target.h"
#include "lookups.h"
#include "x86.h"

#include <llvm-c/Core.h>

struct rewriter {
  LLVMBuilderRef builder;
  LLVMTypeRef i64;
  bool stay_atomic;
  struct ep_table switching, resolvers;

  // For the function at hand.
  LLVMValueRef variable; ///< Holds the half bias.
  bool has_quick_calls;
};

/// With a `counter`, which needs quick calls, this also adds 1 to it.
static void look_up(const struct rewriter *self, LLVMValueRef counter) {
  LLVMValueRef half_bias;
  if (self->has_quick_calls) {
    half_bias = ep_x86_find_lane(self->builder, counter);
  } else {
    LLVMTypeRef type = LLVMFunctionType(self->i64, NULL, 0, false);
    half_bias = LLVMBuildCall2(self->builder, type,
                               ep_hidden_function(ep_module_of(self->builder),
                                                  EP_QUOTE(EP_FIND_LANE), type),
                               NULL, 0, "");
    ep_add_call_attribute(half_bias, "nounwind");
  }
  LLVMBuildStore(self->builder, half_bias, self->variable);
}

static LLVMValueRef load_half_bias(const struct rewriter *self) {
  return LLVMBuildLoad2(self->builder, self->i64, self->variable, "");
}

/// Builds the like of `update` in the lane that was last looked up.
static void add_in_lane(const struct rewriter *self, LLVMValueRef update,
                        bool may_be_shared) {
  LLVMValueRef counter = LLVMGetOperand(update, 0),
               step = LLVMGetOperand(update, 1),
               half_bias = load_half_bias(self);
  if (!self->stay_atomic) {
    ep_x86_add(self->builder, counter, step, half_bias, may_be_shared);
    return;
  }
  LLVMValueRef bias = LLVMBuildAdd(self->builder, half_bias, half_bias, "");
  ep_build_updates(self->builder, ep_build_offset(self->builder, counter, bias),
                   step);
}

static void look_up_and_add(const struct rewriter *self, LLVMValueRef update) {
  if (self->has_quick_calls && ep_is_one(LLVMGetOperand(update, 1))) {
    look_up(self, LLVMGetOperand(update, 0));
  } else {
    look_up(self, NULL);
    add_in_lane(self, update, true);
  }
}

/// Whether `update` can be done along with the one before it, with no sign that
/// it has come early.
static bool can_join(LLVMValueRef earlier, LLVMValueRef update) {
  return LLVMIsAConstant(LLVMGetOperand(update, 0)) &&
         LLVMIsAConstant(LLVMGetOperand(update, 1)) &&
         ep_follows_surely(earlier, update);
}

/// Takes the first step, and those that can share its test of the half bias.
/// Returns how many that is.
static size_t update_in_loop(const struct rewriter *self,
                             const struct ep_step *steps, size_t most) {
  size_t count = 1;
  while (count < most && steps[count].kind == steps->kind &&
         can_join(steps[count - 1].instruction, steps[count].instruction))
    ++count;
  LLVMValueRef is_shared =
      LLVMBuildICmp(self->builder, LLVMIntSLT, load_half_bias(self),
                    LLVMConstNull(self->i64), "is_shared");
  LLVMValueRef usual =
      ep_insert_rare_if_else(self->builder, is_shared, steps->instruction);
  for (size_t i = 0; i < count; ++i)
    look_up_and_add(self, steps[i].instruction);
  LLVMPositionBuilderBefore(self->builder, usual);
  for (size_t i = 0; i < count; ++i)
    add_in_lane(self, steps[i].instruction, false);
  return count;
}

/// Takes one step or more, and returns how many.
static size_t take_steps(const struct rewriter *self,
                         const struct ep_step *steps, size_t most) {
  LLVMPositionBuilderBefore(self->builder, steps->instruction);
  switch (steps->kind) {
  case EP_LOOK_UP:
    look_up(self, NULL);
    break;
  case EP_UPDATE:
    add_in_lane(self, steps->instruction, true);
    break;
  case EP_LOOK_UP_AND_UPDATE:
    look_up_and_add(self, steps->instruction);
    break;
  case EP_UPDATE_OR_LOOK_UP:
    return update_in_loop(self, steps, most);
  }
  return 1;
}

static bool rewrite_function(struct rewriter *self, LLVMValueRef function) {
  ep_values updates = ep_find_accesses(function, ep_is_atomic_update);
  if (!updates.count)
    return false;
  ep_number(&updates);
  ep_first_after_allocas(self->builder, function);
  self->variable = LLVMBuildAlloca(self->builder, self->i64, "half_bias");
  self->has_quick_calls =
      ep_is_x86(LLVMGetGlobalParent(function)) &&
      ep_look_up(&self->resolvers, (uintptr_t)function) == EP_NONE;
  // Their speed does not matter much, or is poor anyway.
  bool is_compact = ep_has_attribute(function, "cold") ||
                    ep_has_attribute(function, "minsize") ||
                    ep_has_attribute(function, "optnone");
  ep_steps steps =
      ep_plan_lookups(function, &updates, &self->switching, is_compact);
  for (size_t i = 0; i < steps.count;)
    i += take_steps(self, steps.items + i, steps.count - i);
  for (size_t i = 0; i < updates.count; ++i)
    LLVMInstructionEraseFromParent(updates.items[i]);
  ep_promote(&self->variable, 1);
  free(steps.items);
  free((void *)updates.items);
  return true;
}

/// The ifunc resolvers, and the functions that they call. Those may run before
/// the loader has filled in the pointers that quick calls go through.
static struct ep_table find_resolvers(LLVMModuleRef module) {
  struct ep_table set = {0};
  ep_values pending = {0};
  for (LLVMValueRef it = LLVMGetFirstGlobalIFunc(module); it;
       it = LLVMGetNextGlobalIFunc(it))
    EP_APPEND(pending, ep_without_cast(LLVMGetGlobalIFuncResolver(it)));
  while (pending.count) {
    LLVMValueRef function = LLVMIsAFunction(pending.items[--pending.count]);
    if (function && ep_add_key(&set, (uintptr_t)function))
      EP_FOR_EACH_INSTRUCTION (it, function)
        if (LLVMIsACallInst(it) || LLVMIsAInvokeInst(it))
          EP_APPEND(pending, LLVMGetCalledValue(it));
  }
  free((void *)pending.items);
  return set;
}

/// Takes out the bias that LLVM adds under -runtime-counter-relocation.
static void remove_bias(LLVMModuleRef module) {
  LLVMValueRef bias =
      LLVMGetNamedGlobal(module, ep_bias_name(EP_COUNTER_SECTION));
  for (LLVMUseRef use = bias ? LLVMGetFirstUse(bias) : NULL, next; use;
       use = next) {
    next = LLVMGetNextUse(use);
    LLVMValueRef load = LLVMIsALoadInst(LLVMGetUser(use));
    if (!load)
      continue;
    LLVMReplaceAllUsesWith(load, LLVMConstNull(LLVMTypeOf(load)));
    LLVMInstructionEraseFromParent(load);
  }
}

bool ep_uses_thread_lanes(LLVMModuleRef module) {
  return LLVMGetNamedFunction(module, EP_QUOTE(EP_FIND_LANE)) ||
         LLVMGetNamedGlobal(module, EP_QUOTE(EP_QUICK_FIND)) ||
         LLVMGetNamedGlobal(module, EP_QUOTE(EP_QUICK_COUNT));
}

bool ep_use_thread_lanes(LLVMModuleRef module, bool stay_atomic) {
  if (ep_uses_thread_lanes(module))
    return false;
  remove_bias(module);
  LLVMContextRef context = LLVMGetModuleContext(module);
  struct rewriter self = {.builder = LLVMCreateBuilderInContext(context),
                          .i64 = LLVMInt64TypeInContext(context),
                          .stay_atomic = stay_atomic,
                          .switching = ep_find_switching_functions(module),
                          .resolvers = find_resolvers(module)};
  bool changed = false;
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    changed |= rewrite_function(&self, function);
  LLVMDisposeBuilder(self.builder);
  free(self.switching.slots);
  free(self.resolvers.slots);
  return changed;
}
