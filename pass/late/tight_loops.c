// A depth-first search finds each loop's header, as a block that one of its own
// descendants jumps back to. The loop is then what lies between the two, going
// backwards. Inner loops come first, and a block is given to one loop at most,
// so the time is linear.

#include "tight_loops.h"

#include "ir/counters.h"

#include <llvm-c/Core.h>
#include <llvm/Config/llvm-config.h>
#include <string.h>

struct ep_block_note {
  LLVMBasicBlockRef block;
  struct ep_block_note *parent; ///< In the search tree.
  struct ep_block_note *header; ///< Of the loop that it has been given to.
  struct ep_block_note *next;   ///< In that loop, starting from its header.
  unsigned order;               ///< 0 until the search reaches the block.
  unsigned next_successor;
  bool is_header, is_tight, is_finished;
};

static struct ep_block_note *note_on(const struct ep_tight_loops *loops,
                                     LLVMBasicBlockRef block) {
  return &loops->notes[ep_number_of(&loops->blocks,
                                    LLVMBasicBlockAsValue(block))];
}

static bool touches_no_memory(LLVMValueRef call) {
  // LLVM 16 has replaced readnone with memory(none). The value of both is 0.
  const char *name = LLVM_VERSION_MAJOR < 16 ? "readnone" : "memory";
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  LLVMAttributeRef effects =
      LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, kind);
  if (!effects && callee)
    effects =
        LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex, kind);
  return effects && !LLVMGetEnumAttributeValue(effects);
}

static bool could_wait(LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMCall:
    return !LLVMIsAIntrinsicInst(instruction) &&
           !touches_no_memory(instruction);
  case LLVMLoad:
    if (ep_section_of(LLVMGetOperand(instruction, 0)) == EP_COUNTER_SECTION)
      return false; // See ep_keep_updates_simple.
    __attribute__((fallthrough));
  case LLVMStore:
    return LLVMGetVolatile(instruction) ||
           LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
  case LLVMAtomicCmpXchg:
  case LLVMAtomicRMW:
  case LLVMCallBr:
  case LLVMFence:
  case LLVMInvoke:
    return true;
  default:
    return false;
  }
}

/// Gives `header` the blocks of its loop. Stops and returns false on meeting an
/// inner loop, or a second way in.
static bool gather_loop(const struct ep_tight_loops *loops,
                        struct ep_block_note *header) {
  header->header = header;
  for (struct ep_block_note *it = header; it; it = it->next)
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(it->block));
         use; use = LLVMGetNextUse(use)) {
      LLVMValueRef jump = LLVMIsAInstruction(LLVMGetUser(use));
      if (!jump)
        continue;
      struct ep_block_note *from =
          note_on(loops, LLVMGetInstructionParent(jump));
      // The search has just finished with the header, so this is a descendant.
      bool is_inside = from->order >= header->order;
      if (from->header == header || (it == header && !is_inside))
        continue;
      if (from->header || !is_inside)
        return false;
      from->header = header;
      from->next = it->next;
      it->next = from;
    }
  return true;
}

static bool has_exit(const struct ep_tight_loops *loops,
                     const struct ep_block_note *header) {
  for (const struct ep_block_note *it = header; it; it = it->next) {
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(it->block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); ++i)
      if (note_on(loops, LLVMGetSuccessor(jump, i))->header != header)
        return true;
  }
  return false;
}

static bool never_waits(const struct ep_block_note *header) {
  for (const struct ep_block_note *it = header; it; it = it->next)
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(it->block);
         instruction; instruction = LLVMGetNextInstruction(instruction))
      if (could_wait(instruction))
        return false;
  return true;
}

static void search_from(const struct ep_tight_loops *loops,
                        struct ep_block_note *it) {
  unsigned reached = 0;
  for (it->order = ++reached; it;) {
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(it->block);
    if (it->next_successor == LLVMGetNumSuccessors(jump)) {
      it->is_finished = true;
      it->is_tight = it->is_header && gather_loop(loops, it) &&
                     has_exit(loops, it) && never_waits(it);
      it = it->parent;
      continue;
    }
    struct ep_block_note *to =
        note_on(loops, LLVMGetSuccessor(jump, it->next_successor++));
    if (!to->order) {
      to->order = ++reached;
      to->parent = it;
      it = to;
    } else if (!to->is_finished) {
      to->is_header = true;
    }
  }
}

struct ep_tight_loops ep_find_tight_loops(LLVMValueRef function) {
  struct ep_tight_loops loops = {0};
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function), block = entry;
  do
    EP_APPEND(loops.blocks, LLVMBasicBlockAsValue(block));
  while ((block = LLVMGetNextBasicBlock(block)));
  ep_number(&loops.blocks);
  loops.notes = ep_allocate(loops.blocks.count, sizeof *loops.notes);
  for (size_t i = 0; i < loops.blocks.count; ++i)
    loops.notes[i].block = LLVMValueAsBasicBlock(loops.blocks.items[i]);
  search_from(&loops, note_on(&loops, entry));
  return loops;
}

bool ep_is_in_tight_loop(const struct ep_tight_loops *loops,
                         LLVMBasicBlockRef block) {
  if (!loops->notes)
    return false;
  const struct ep_block_note *header = note_on(loops, block)->header;
  return header && header->is_tight;
}

void ep_free_tight_loops(struct ep_tight_loops *loops) {
  free(loops->blocks.items);
  free(loops->notes);
}
