#include "order.h"

#include "ir/edit.h"

#include <llvm-c/Core.h>

struct note {
  size_t index;        ///< In the layout.
  struct note *parent; ///< In a depth-first search.
  LLVMValueRef terminator;
  unsigned next_successor, awaited;
  enum { UNSEEN, OPEN, SEARCHED, PLACED } state;
};

struct orderer {
  const ep_values *numbered;
  struct note *notes;
};

static struct note *note_on(struct orderer self, LLVMValueRef block) {
  return &self.notes[ep_number_of(self.numbered, block)];
}

static struct note *successor_of(struct orderer self, const struct note *note,
                                 unsigned index) {
  return note_on(
      self, LLVMBasicBlockAsValue(LLVMGetSuccessor(note->terminator, index)));
}

static void count_ways_in(struct orderer self, struct note *it) {
  for (it->state = OPEN; it;) {
    if (it->next_successor == LLVMGetNumSuccessors(it->terminator)) {
      it->state = SEARCHED;
      it = it->parent;
      continue;
    }
    struct note *next = successor_of(self, it, it->next_successor++);
    next->awaited += next->state != OPEN;
    if (next->state == UNSEEN) {
      next->parent = it;
      next->state = OPEN;
      it = next;
    }
  }
}

/// Returns the index of the first block that may be ready now.
static size_t place(struct orderer self, struct note *note) {
  size_t first = note->index + 1;
  note->state = PLACED;
  for (unsigned i = 0; i < LLVMGetNumSuccessors(note->terminator); ++i) {
    struct note *next = successor_of(self, note, i);
    if (next->state != PLACED && !--next->awaited && next->index < first)
      first = next->index;
  }
  return first;
}

ep_values ep_order_blocks(LLVMValueRef function, const ep_values *numbered) {
  ep_values layout = ep_blocks_of(function), order = {0};
  struct orderer self = {numbered,
                         ep_allocate(layout.count, sizeof *self.notes)};
  for (size_t i = 0; i < layout.count; ++i)
    *note_on(self, layout.items[i]) =
        (struct note){.index = i,
                      .terminator = LLVMGetBasicBlockTerminator(
                          LLVMValueAsBasicBlock(layout.items[i]))};
  count_ways_in(self, note_on(self, layout.items[0]));

  for (size_t i = 0; i < layout.count;) {
    struct note *note = note_on(self, layout.items[i]);
    if (note->state != SEARCHED || note->awaited) {
      ++i;
    } else {
      EP_APPEND(order, layout.items[i]);
      i = place(self, note);
    }
  }
  free(self.notes);
  free((void *)layout.items);
  return order;
}
