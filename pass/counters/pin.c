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

#include "pass.h"

#include "abi.h"
#include "counters.h"
#include "cycles.h"
#include "edit.h"
#include "target.h"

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
  bool everywhere, changed;
};

static void pin_store(LLVMValueRef access, void *context) {
  struct pinner *self = context;
  if (!LLVMIsAStoreInst(access) || LLVMGetVolatile(access))
    return;
  if (self->everywhere ||
      ep_is_on_cycle(&self->cycles, LLVMGetInstructionParent(access))) {
    LLVMSetVolatile(access, true);
    self->changed = true;
  }
}

bool ep_pin_loops(LLVMValueRef function, enum ep_pinning pinning) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  if (pinning == EP_PIN_OFF || (pinning == EP_PIN_AUTO && is_for_pgo(module)) ||
      ep_target_of(module) == EP_GPU)
    return false;

  struct pinner self = {.cycles = ep_find_cycles(function),
                        .everywhere = calls_itself(function)};
  if (self.cycles.any || self.everywhere)
    EP_FOR_EACH_INSTRUCTION (it, function)
      ep_visit_accesses(it, pin_store, &self);
  ep_free_cycles(&self.cycles);
  return self.changed;
}
