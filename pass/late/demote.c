// LLVM's PGO instrumentation keeps a loop's count in a register, and adds it to
// the counter at each exit. This puts the update back in the loop:
//
//   loop:
//     %count = phi i64 [ 0, %entry ], [ %next, %loop ]
//     %next = add i64 %count, 1                         ; the increment
//     br i1 %more, label %loop, label %exit
//   exit:
//     %old = load i64, ptr @__profc_f
//     %new = add i64 %old, %next                        ; a flush
//     store i64 %new, ptr @__profc_f
//
// becomes
//
//   loop:
//     %old = load i64, ptr @__profc_f
//     %new = add i64 %old, 1
//     store volatile i64 %new, ptr @__profc_f
//     br i1 %more, label %loop, label %exit
//   exit:
//
// In a nest, an inner loop's exit adds its count to another register, which the
// outer loop flushes. All the phis and adds between one increment and its
// flushes are called a tally here. If the innermost loop is spared, it keeps
// its register, and its own exits update the counter.
//
// This relies on each increment being flushed exactly once, which the optimiser
// need not preserve: it may increment early, and then discard the result. So it
// is done only between lowering and the optimisation of the function. Tallies
// from inlined functions have been here before, and are passed over since their
// stores are volatile.

#include "demote.h"

#include "ir/counters.h"
#include "ir/edit.h"
#include "ir/numbering.h"

#include <llvm-c/Core.h>

/// What is known of a phi or an add.
struct note {
  LLVMValueRef increment; ///< That of the tally which it has been given to.
  bool stays;             ///< It holds the count of a spared loop.
};

struct demoter {
  LLVMBuilderRef builder;
  ep_values sums;     ///< The phis and adds of the function.
  struct note *notes; ///< One for each of them, by its number.

  // For the tally at hand.
  LLVMValueRef increment, counter;
  ep_values parts;   ///< Its phis and adds, but for flushes.
  ep_values flushes; ///< The adds.
};

static bool is_add(LLVMValueRef value) {
  return LLVMGetInstructionOpcode(value) == LLVMAdd;
}

static bool is_sum(LLVMValueRef value) {
  return LLVMIsAPHINode(value) || is_add(value);
}

/// The step is 1, or a select's condition.
static bool could_be_increment(LLVMValueRef value) {
  if (!is_add(value) || !LLVMIsAPHINode(LLVMGetOperand(value, 0)))
    return false;
  LLVMValueRef step = LLVMGetOperand(value, 1);
  return LLVMIsAConstantInt(step) || LLVMIsAZExtInst(step);
}

/// The counter that `sum` is a flush to, or null.
static LLVMValueRef flushed_counter(LLVMValueRef sum) {
  if (!is_add(sum))
    return NULL;
  LLVMValueRef load = LLVMIsALoadInst(LLVMGetOperand(sum, 0));
  LLVMValueRef store = LLVMIsAStoreInst(ep_only_user(sum));
  if (!load || !store || !ep_only_user(load) || LLVMGetVolatile(store))
    return NULL;
  LLVMValueRef counter = LLVMGetOperand(load, 0);
  return counter == LLVMGetOperand(store, 1) &&
                 ep_section_of(counter) == EP_COUNTER_SECTION
             ? counter
             : NULL;
}

static struct note *note_on(const struct demoter *self, LLVMValueRef sum) {
  return &self->notes[ep_number_of(&self->sums, sum)];
}

/// Adds a user of one of the tally's parts to it, unless no tally has the like.
static bool take_user(struct demoter *self, LLVMValueRef user,
                      bool part_stays) {
  if (!is_sum(user))
    return false;
  struct note *note = note_on(self, user);
  if (note->increment)
    return note->increment == self->increment;
  *note = (struct note){self->increment, part_stays && LLVMIsAPHINode(user)};

  LLVMValueRef counter = flushed_counter(user);
  if (!counter) {
    EP_APPEND(self->parts, user);
    return true;
  }
  EP_APPEND(self->flushes, user);
  if (!self->counter)
    self->counter = counter;
  return counter == self->counter;
}

static bool is_part_or_zero(const struct demoter *self, LLVMValueRef value) {
  return is_sum(value) ? note_on(self, value)->increment == self->increment
                       : LLVMIsNull(value);
}

/// Follows an increment to its flushes. Returns whether this is a tally: it
/// leads to one counter and nothing else, and nothing else leads into it.
static bool gather_tally(struct demoter *self, LLVMValueRef increment,
                         bool is_spared) {
  self->increment = increment;
  self->counter = NULL;
  self->parts.count = self->flushes.count = 0;
  *note_on(self, increment) = (struct note){increment, is_spared};
  EP_APPEND(self->parts, increment);
  for (size_t i = 0; i < self->parts.count; ++i) {
    LLVMValueRef part = self->parts.items[i];
    bool stays = note_on(self, part)->stays;
    for (LLVMUseRef use = LLVMGetFirstUse(part); use; use = LLVMGetNextUse(use))
      if (!take_user(self, LLVMGetUser(use), stays))
        return false;
  }

  for (size_t i = 1; i < self->parts.count; ++i) {
    LLVMValueRef part = self->parts.items[i];
    for (int j = 0; j < LLVMGetNumOperands(part); ++j)
      if (!is_part_or_zero(self, LLVMGetOperand(part, (unsigned)j)))
        return false;
  }
  return self->counter && is_part_or_zero(self, LLVMGetOperand(increment, 0));
}

/// If what `add` adds will outlive the tally, adds that to the counter instead.
static void redirect(const struct demoter *self, LLVMValueRef add) {
  LLVMValueRef step = LLVMGetOperand(add, 1);
  if (is_sum(step) && !note_on(self, step)->stays)
    return;
  LLVMPositionBuilderBefore(self->builder, add);
  LLVMValueRef old =
      LLVMBuildLoad2(self->builder, LLVMTypeOf(add), self->counter, "old");
  LLVMValueRef sum = LLVMBuildAdd(self->builder, old, step, "new");
  LLVMSetVolatile(LLVMBuildStore(self->builder, sum, self->counter), true);
}

static void demote_tally(const struct demoter *self, ep_values *dead) {
  for (size_t i = 0; i < self->parts.count; ++i) {
    LLVMValueRef part = self->parts.items[i];
    if (note_on(self, part)->stays)
      continue;
    if (is_add(part))
      redirect(self, part);
    EP_APPEND(*dead, part);
  }
  for (size_t i = 0; i < self->flushes.count; ++i) {
    LLVMValueRef flush = self->flushes.items[i];
    redirect(self, flush);
    EP_APPEND(*dead, ep_only_user(flush));
    EP_APPEND(*dead, flush);
    EP_APPEND(*dead, LLVMGetOperand(flush, 0));
  }
}

static void erase(LLVMValueRef instruction) {
  if (LLVMGetFirstUse(instruction))
    LLVMReplaceAllUsesWith(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
  LLVMInstructionEraseFromParent(instruction);
}

/// Lowering leaves the intrinsic declared, until the optimiser tidies up.
static bool is_just_lowered(LLVMModuleRef module) {
  return LLVMGetNamedFunction(module, "llvm.instrprof.increment");
}

bool ep_demote_counters(LLVMValueRef function,
                        const struct ep_tight_loops *spared) {
  if (!is_just_lowered(LLVMGetGlobalParent(function)))
    return false;
  struct demoter self = {.builder = LLVMCreateBuilderInContext(
                             LLVMGetTypeContext(LLVMTypeOf(function)))};
  ep_values increments = {0}, dead = {0};
  EP_FOR_EACH_INSTRUCTION (it, function) {
    if (!is_sum(it))
      continue;
    EP_APPEND(self.sums, it);
    if (could_be_increment(it))
      EP_APPEND(increments, it);
  }
  ep_number(&self.sums);
  self.notes = ep_allocate(self.sums.count, sizeof *self.notes);

  for (size_t i = 0; i < increments.count; ++i) {
    LLVMValueRef it = increments.items[i];
    bool is_spared = ep_is_in_tight_loop(spared, LLVMGetInstructionParent(it));
    if (!note_on(&self, it)->increment && gather_tally(&self, it, is_spared))
      demote_tally(&self, &dead);
  }
  for (size_t i = 0; i < dead.count; ++i)
    erase(dead.items[i]);

  LLVMDisposeBuilder(self.builder);
  free(self.sums.items);
  free(self.notes);
  free(self.parts.items);
  free(self.flushes.items);
  free(increments.items);
  free(dead.items);
  return dead.count != 0;
}
