#include "cleanups.h"

#include "ir/edit.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>

bool ep_is_cleanup_switch(LLVMValueRef instruction) {
  // The user's own switches say where they come from.
  return LLVMIsASwitchInst(instruction) &&
         !LLVMInstructionGetDebugLoc(instruction);
}

static LLVMValueRef *holder_of(const struct ep_cleanups *self,
                               LLVMBasicBlockRef block) {
  return &self->holders[ep_number_of(self->blocks,
                                     LLVMBasicBlockAsValue(block))];
}

static LLVMValueRef last_store(LLVMBasicBlockRef block, LLVMValueRef slot) {
  LLVMValueRef it = slot ? LLVMGetLastInstruction(block) : NULL;
  while (it && !(LLVMIsAStoreInst(it) && LLVMGetOperand(it, 1) == slot))
    it = LLVMGetPreviousInstruction(it);
  return it;
}

typedef EP_LIST(LLVMBasicBlockRef) block_list;

/// Notes that `holder` is needed at the end of `block`.
static void need(const struct ep_cleanups *self, LLVMBasicBlockRef block,
                 LLVMValueRef holder, block_list *unvisited) {
  if (*holder_of(self, block) || last_store(block, self->slot))
    return;
  *holder_of(self, block) = holder;
  EP_APPEND(*unvisited, block);
}

static void need_before(const struct ep_cleanups *self, LLVMBasicBlockRef block,
                        block_list *unvisited) {
  LLVMValueRef holder = *holder_of(self, block);
  if (LLVMIsAPHINode(holder) && LLVMGetInstructionParent(holder) == block) {
    for (unsigned i = 0; i < LLVMCountIncoming(holder); ++i)
      if (LLVMIsAPHINode(LLVMGetIncomingValue(holder, i)))
        need(self, LLVMGetIncomingBlock(holder, i),
             LLVMGetIncomingValue(holder, i), unvisited);
    return;
  }
  for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)); use;
       use = LLVMGetNextUse(use))
    if (LLVMIsAInstruction(LLVMGetUser(use)))
      need(self, LLVMGetInstructionParent(LLVMGetUser(use)), holder, unvisited);
}

struct ep_cleanups ep_find_cleanups(const ep_values *blocks) {
  struct ep_cleanups self = {
      .blocks = blocks,
      .holders = (LLVMValueRef *)ep_allocate(blocks->count, sizeof(void *))};
  block_list unvisited = {0};
  for (size_t i = 0; i < blocks->count; ++i) {
    LLVMBasicBlockRef block = LLVMValueAsBasicBlock(blocks->items[i]);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (!ep_is_cleanup_switch(terminator))
      continue;
    LLVMValueRef holder = LLVMGetOperand(terminator, 0);
    if (LLVMIsALoadInst(holder))
      holder = self.slot = LLVMIsAAllocaInst(LLVMGetOperand(holder, 0));
    else
      holder = LLVMIsAPHINode(holder);
    if (holder)
      need(&self, block, holder, &unvisited);
  }
  while (unvisited.count)
    need_before(&self, unvisited.items[--unvisited.count], &unvisited);
  free((void *)unvisited.items);
  return self;
}

LLVMValueRef ep_destination_after(const struct ep_cleanups *cleanups,
                                  LLVMBasicBlockRef block,
                                  LLVMValueRef destination) {
  LLVMValueRef store = last_store(block, cleanups->slot);
  return store ? LLVMIsAConstantInt(LLVMGetOperand(store, 0)) : destination;
}

LLVMValueRef ep_destination_into(const struct ep_cleanups *cleanups,
                                 LLVMBasicBlockRef from, LLVMBasicBlockRef to,
                                 LLVMValueRef destination) {
  LLVMValueRef holder = *holder_of(cleanups, to);
  if (!holder)
    return NULL;
  if (LLVMIsAPHINode(holder) && LLVMGetInstructionParent(holder) == to) {
    LLVMValueRef value = ep_incoming_value(holder, from);
    return LLVMIsAPHINode(value) ? destination : LLVMIsAConstantInt(value);
  }
  return destination;
}

LLVMBasicBlockRef ep_resolve_cleanup(LLVMValueRef terminator,
                                     LLVMValueRef destination) {
  if (!ep_is_cleanup_switch(terminator))
    return NULL;
  if (LLVMIsAConstantInt(LLVMGetOperand(terminator, 0)))
    destination = LLVMGetOperand(terminator, 0);
  if (!destination)
    return NULL;
  for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); ++i)
    if (ep_case_value(terminator, i) == destination)
      return LLVMGetSuccessor(terminator, i);
  return LLVMGetSwitchDefaultDest(terminator);
}
