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

struct pinner {
  struct ep_cycles cycles;
  struct ep_tight_loops spared;
  bool everywhere, changed;
};

static void pin_store(LLVMValueRef access, void *context) {
  struct pinner *self = context;
  if (!LLVMIsAStoreInst(access) || LLVMGetVolatile(access))
    return;
  LLVMBasicBlockRef block = LLVMGetInstructionParent(access);
  if ((self->everywhere || ep_is_on_cycle(&self->cycles, block)) &&
      !ep_is_in_tight_loop(&self->spared, block)) {
    LLVMSetVolatile(access, true);
    self->changed = true;
  }
}

bool ep_pin_loops(LLVMValueRef function, enum ep_pinning pinning) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  if (pinning == EP_PIN_OFF || ep_target_of(module) == EP_GPU)
    return false;

  struct pinner self = {.cycles = ep_find_cycles(function),
                        .everywhere = calls_itself(function) ||
                                      ep_has_long_block(function)};
  if (self.cycles.any && is_for_pgo(module)) {
    if (pinning == EP_PIN_AUTO)
      self.spared = ep_find_tight_loops(function);
    self.changed = ep_demote_counters(function, &self.spared);
  }
  if (self.cycles.any || self.everywhere)
    EP_FOR_EACH_INSTRUCTION (it, function)
      ep_visit_accesses(it, pin_store, &self);
  ep_free_tight_loops(&self.spared);
  ep_free_cycles(&self.cycles);
  return self.changed;
}
