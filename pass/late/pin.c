// Pins the counter stores in loops:
//
//   loop:
//     store i64 %n, ptr @__profc_f
//     br label %loop
//
// becomes
//
//   loop:
//     store volatile i64 %n, ptr @__profc_f
//     br label %loop
//
// Otherwise the optimiser keeps the count in a register until the loop ends,
// and a program killed in a hang shows no trace of the loop that hung.
//
// An atomic update stays in its loop anyway. But the loop's work could still be
// moved ahead of it, say as one memset, and crash before anything is counted.
// Only a volatile store prevents that, so the update is followed by one to a
// dummy, which is removed after optimisation.
//
// The stores in a very long block are pinned too, so that the vectoriser does
// not try them.
//
// For PGO, `auto` spares tight loops, so that they can still be vectorised. A
// store in one may then move to its exit, but no further: LLVM moves no store
// out of a loop that has a volatile one.

#include "pin.h"

#include "abi.h"
#include "demote.h"
#include "ir/counters.h"
#include "ir/cycles.h"
#include "ir/edit.h"
#include "ir/target.h"
#include "long_blocks.h"
#include "tight_loops.h"
#include "updates.h"

#include <llvm-c/Core.h>

static bool is_for_pgo(LLVMModuleRef module) {
  return ep_profile_version(module) & EP_KIND_IR;
}

/// The optimiser may yet turn such a function into a loop.
static bool calls_itself(LLVMValueRef function) {
  EP_FOR_EACH_INSTRUCTION (it, function)
    if (LLVMIsACallInst(it) && LLVMGetCalledValue(it) == function)
      return true;
  return false;
}

#define DUMMY "everprof.pin"

static bool is_unpinned_write(LLVMValueRef access) {
  return (LLVMIsAStoreInst(access) || ep_is_atomic_update(access)) &&
         !LLVMGetVolatile(access);
}

static void add_pin_after(LLVMValueRef update) {
  LLVMModuleRef module = LLVMGetGlobalParent(ep_function_of(update));
  LLVMValueRef zero =
      LLVMConstNull(LLVMInt8TypeInContext(LLVMGetModuleContext(module)));
  LLVMValueRef dummy = LLVMGetNamedGlobal(module, DUMMY);
  if (!dummy) {
    dummy = LLVMAddGlobal(module, LLVMTypeOf(zero), DUMMY);
    LLVMSetInitializer(dummy, zero);
    LLVMSetLinkage(dummy, LLVMPrivateLinkage);
  }
  LLVMBuilderRef builder = ep_builder_for(update);
  LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(update));
  LLVMSetVolatile(LLVMBuildStore(builder, zero, dummy), true);
  LLVMDisposeBuilder(builder);
}

/// Null `cycles` stands for the whole function.
static bool pin(LLVMValueRef function, const struct ep_cycles *cycles,
                const struct ep_tight_loops *spared) {
  ep_values writes = ep_find_accesses(function, is_unpinned_write);
  LLVMBasicBlockRef last = NULL;
  for (size_t i = 0; i < writes.count; ++i) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(writes.items[i]);
    if ((cycles && !ep_is_on_cycle(cycles, block)) ||
        ep_is_in_tight_loop(spared, block))
      continue;
    LLVMSetVolatile(writes.items[i], true);
    if (block != last && LLVMIsAAtomicRMWInst(writes.items[i]))
      add_pin_after(writes.items[i]);
    last = block;
  }
  free((void *)writes.items);
  return last;
}

bool ep_protect_updates(LLVMValueRef function, struct ep_options options) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  if (ep_target_of(module) == EP_GPU)
    return false;
  struct ep_cycles cycles = ep_find_cycles(function);
  bool pins = options.pinning != EP_PIN_OFF, changed = false;
  bool is_pgo_loop = cycles.any && is_for_pgo(module);
  struct ep_tight_loops spared = {0};
  if (pins ? is_pgo_loop && options.pinning == EP_PIN_AUTO : cycles.any)
    spared = ep_find_tight_loops(function);
  if (pins && is_pgo_loop)
    changed |= ep_demote_counters(function, &spared);
  if (options.counters == EP_THREAD_LANES)
    changed |= ep_keep_updates_simple(function, &spared);
  if (pins && (calls_itself(function) || ep_has_long_block(function)))
    changed |= pin(function, NULL, &spared);
  else if (pins && cycles.any)
    changed |= pin(function, &cycles, &spared);
  ep_free_tight_loops(&spared);
  ep_free_cycles(&cycles);
  return changed;
}

bool ep_remove_pins(LLVMModuleRef module) {
  LLVMValueRef dummy = LLVMGetNamedGlobal(module, DUMMY);
  if (!dummy)
    return false;
  for (LLVMUseRef use = LLVMGetFirstUse(dummy), next; use; use = next) {
    next = LLVMGetNextUse(use);
    // The optimiser may have merged a pin with the program's own store.
    if (LLVMIsAStoreInst(LLVMGetUser(use)))
      LLVMInstructionEraseFromParent(LLVMGetUser(use));
  }
  if (!LLVMGetFirstUse(dummy))
    LLVMDeleteGlobal(dummy);
  return true;
}
