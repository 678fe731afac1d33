// The lane that a look-up gives is right until the next *switch*: a call that
// might move a fiber to another thread, start a thread, or fork. So a look-up
// follows the function's entry and each switch, if some update can be reached
// from there before the next switch.
//
// A thread gets a lane of its own only once it has been busy for a while. So a
// loop that has no look-up asks again for as long as it shares.

#include "lookups.h"

#include "ir/cxx_api.h"
#include "ir/cycles.h"
#include "ir/edit.h"

#include <llvm-c/Core.h>

static bool is_call(LLVMValueRef it) {
  return LLVMIsACallInst(it) || LLVMIsAInvokeInst(it) || LLVMIsACallBrInst(it);
}

/// Whether the linker may put other code in the function's place.
static bool is_unknown(LLVMValueRef function) {
  return LLVMIsDeclaration(function) ||
         LLVMGetLinkage(function) == LLVMWeakAnyLinkage ||
         LLVMGetLinkage(function) == LLVMLinkOnceAnyLinkage;
}

static bool is_switch(LLVMValueRef it, const struct ep_table *switching) {
  if (!is_call(it))
    return false;
  if (LLVMIsAIntrinsicInst(it))
    return ep_calls_intrinsic(it, "llvm.coro.") ||
           ep_calls_intrinsic(it, "llvm.eh.sjlj.");
  // Each kind of switch writes to memory that the caller has not named.
  if (ep_writes_only_arguments(it))
    return false;
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(it));
  if (!callee)
    return true;
  size_t length;
  if (is_unknown(callee))
    return !ep_starts_with(LLVMGetValueName2(callee, &length),
                           "__llvm_profile_instrument_");
  return ep_look_up(switching, (uintptr_t)callee) != EP_NONE;
}

/// Whether a function may return after this has switched. What it throws does
/// not matter, since each landing pad is taken to follow a switch.
static bool switches_caller(LLVMValueRef it, const struct ep_table *switching) {
  return LLVMIsACatchReturnInst(it) ||
         (is_switch(it, switching) &&
          !LLVMIsAUnreachableInst(
              LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(it))));
}

static bool has_switch(LLVMValueRef function,
                       const struct ep_table *switching) {
  EP_FOR_EACH_INSTRUCTION (it, function)
    if (switches_caller(it, switching))
      return true;
  return false;
}

struct ep_table ep_find_switching_functions(LLVMModuleRef module) {
  struct ep_table switching = {0};
  ep_values found = {0};
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    if (has_switch(function, &switching) &&
        ep_add_key(&switching, (uintptr_t)function))
      EP_APPEND(found, function);
  for (size_t i = 0; i < found.count; ++i)
    for (LLVMUseRef use = LLVMGetFirstUse(found.items[i]); use;
         use = LLVMGetNextUse(use)) {
      LLVMValueRef user = LLVMGetUser(use);
      if (switches_caller(user, &switching) &&
          ep_add_key(&switching, (uintptr_t)ep_function_of(user)))
        EP_APPEND(found, ep_function_of(user));
    }
  free((void *)found.items);
  return switching;
}

/// What is known of a block.
struct note {
  LLVMBasicBlockRef block;
  bool is_compact;     ///< Each update has its own look-up.
  bool starts_unknown; ///< Some way into it comes straight from a switch.
  bool is_plain;       ///< It has neither a switch nor a look-up of its own.
  bool needs_at_start; ///< An update can be reached before any switch.
  bool needs_at_end;   ///< Likewise.
};

struct planner {
  const ep_values *updates;
  const struct ep_table *switching;
  ep_values blocks;
  struct note *notes;
  struct ep_cycles loops; ///< Those that have no look-up.
  ep_steps steps;
};

static struct note *note_on(const struct planner *self,
                            LLVMBasicBlockRef block) {
  return &self->notes[ep_number_of(&self->blocks,
                                   LLVMBasicBlockAsValue(block))];
}

static bool is_update(const struct planner *self, LLVMValueRef it) {
  return LLVMIsAAtomicRMWInst(it) && ep_is_among(self->updates, it);
}

static void study(struct planner *self, struct note *note) {
  note->is_plain = true;
  note->starts_unknown |=
      ep_first_after_pad(note->block) != ep_first_after_phis(note->block);
  for (LLVMValueRef it = LLVMGetFirstInstruction(note->block);
       it && note->is_plain; it = LLVMGetNextInstruction(it))
    if (is_update(self, it) && !note->is_compact)
      note->needs_at_start = true;
    else if (is_update(self, it) || is_switch(it, self->switching))
      note->is_plain = false;

  // Nothing can be put after an invoke, or in the block of a catchswitch.
  LLVMValueRef exit = LLVMGetBasicBlockTerminator(note->block);
  if (LLVMIsACatchSwitchInst(exit) || is_switch(exit, self->switching)) {
    note->is_plain = false;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(exit); ++i)
      note_on(self, LLVMGetSuccessor(exit, i))->starts_unknown = true;
  }
}

/// Goes backwards from each update, as far as a switch.
static void spread_needs(const struct planner *self) {
  EP_LIST(struct note *) pending = {0};
  for (size_t i = 0; i < self->blocks.count; ++i)
    if (self->notes[i].needs_at_start)
      EP_APPEND(pending, &self->notes[i]);
  while (pending.count) {
    struct note *note = pending.items[--pending.count];
    if (note->starts_unknown)
      continue;
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(note->block));
         use; use = LLVMGetNextUse(use)) {
      LLVMValueRef jump = LLVMIsAInstruction(LLVMGetUser(use));
      if (!jump)
        continue;
      struct note *from = note_on(self, LLVMGetInstructionParent(jump));
      from->needs_at_end = true;
      if (from->is_plain && !from->needs_at_start) {
        from->needs_at_start = true;
        EP_APPEND(pending, from);
      }
    }
  }
  free((void *)pending.items);
}

static bool passes_lane_on(const struct note *note) {
  return note->is_plain && note->needs_at_start && !note->starts_unknown;
}

/// Finds the loops that have no look-up.
static struct ep_cycles find_loops(const struct planner *self) {
  ep_values blocks = {0};
  for (size_t i = 0; i < self->blocks.count; ++i)
    if (passes_lane_on(&self->notes[i]))
      EP_APPEND(blocks, self->blocks.items[i]);
  return ep_find_cycles_through(blocks);
}

static void add_step(struct planner *self, enum ep_step_kind kind,
                     LLVMValueRef instruction) {
  EP_APPEND(self->steps, (struct ep_step){kind, instruction});
}

static void plan_block(struct planner *self, const struct note *note) {
  LLVMValueRef exit = LLVMGetBasicBlockTerminator(note->block);
  if (LLVMIsACatchSwitchInst(exit))
    return;
  bool is_known = !note->starts_unknown;
  enum ep_step_kind update = ep_is_on_cycle(&self->loops, note->block)
                                 ? EP_UPDATE_OR_LOOK_UP
                                 : EP_UPDATE;
  for (LLVMValueRef it = LLVMGetFirstInstruction(note->block); it != exit;
       it = LLVMGetNextInstruction(it))
    if (is_update(self, it)) {
      add_step(self,
               is_known && !note->is_compact ? update : EP_LOOK_UP_AND_UPDATE,
               it);
      is_known = true;
    } else if (is_switch(it, self->switching)) {
      is_known = false;
    }
  if (!is_known && note->needs_at_end)
    add_step(self, EP_LOOK_UP, exit);
}

/// Each branch to a look-up gives the half bias a new value, and the register
/// allocator takes quadratic time over those. So a huge function has only some.
static void thin_out(ep_steps steps) {
  enum { MOST_BRANCHES = 256 };
  size_t count = 0;
  for (size_t i = 0; i < steps.count; ++i)
    count += steps.items[i].kind == EP_UPDATE_OR_LOOK_UP;
  size_t stride = count / MOST_BRANCHES + 1;
  for (size_t i = 0; i < steps.count; ++i)
    if (steps.items[i].kind == EP_UPDATE_OR_LOOK_UP && --count % stride)
      steps.items[i].kind = EP_UPDATE;
}

ep_steps ep_plan_lookups(LLVMValueRef function, const ep_values *updates,
                         const struct ep_table *switching, bool is_compact) {
  struct planner self = {updates, switching, .blocks = ep_blocks_of(function)};
  ep_number(&self.blocks);
  self.notes = ep_allocate(self.blocks.count, sizeof *self.notes);
  for (size_t i = 0; i < self.blocks.count; ++i) {
    struct note *note = &self.notes[i];
    note->block = LLVMValueAsBasicBlock(self.blocks.items[i]);
    note->is_compact = is_compact || ep_is_cold(note->block);
    study(&self, note);
  }
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
  note_on(&self, entry)->starts_unknown = true;
  spread_needs(&self);
  self.loops = find_loops(&self);
  for (LLVMBasicBlockRef it = entry; it; it = LLVMGetNextBasicBlock(it))
    plan_block(&self, note_on(&self, it));
  thin_out(self.steps);
  free((void *)self.blocks.items);
  free(self.notes);
  ep_free_cycles(&self.loops);
  return self.steps;
}
