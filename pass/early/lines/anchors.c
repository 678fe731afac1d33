#include "anchors.h"

#include "calls.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>

struct ep_anchor_entry {
  struct ep_position position;
  uint32_t number;
};

struct ep_position ep_position_of(const struct ep_anchors *anchors,
                                  LLVMValueRef instruction) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
  if (!location || !LLVMDILocationGetColumn(location) ||
      LLVMDIScopeGetFile(LLVMDILocationGetScope(location)) != anchors->file)
    return (struct ep_position){0};
  return (struct ep_position){LLVMDILocationGetLine(location) +
                                  anchors->line_shift,
                              LLVMDILocationGetColumn(location)};
}

static bool loads_result(LLVMValueRef load) {
  return LLVMIsAAllocaInst(LLVMGetOperand(load, 0)) &&
         LLVMIsAReturnInst(LLVMGetNextInstruction(load));
}

static struct ep_anchor_table *table_for(struct ep_anchors *anchors,
                                         LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMAlloca:
  case LLVMPHI:
  case LLVMUnreachable:
    return NULL;
  case LLVMBr:
  case LLVMCatchRet:
  case LLVMRet:
  case LLVMSwitch:
    return &anchors->hints;
  case LLVMStore:
    return LLVMIsAAllocaInst(LLVMGetOperand(instruction, 1)) ? &anchors->hints
                                                             : &anchors->firm;
  case LLVMLoad:
    if (ep_loads_flag(instruction))
      return NULL;
    return loads_result(instruction) ? &anchors->hints : &anchors->firm;
  case LLVMCall:
    return ep_is_annotation(instruction) ? NULL : &anchors->firm;
  default:
    return &anchors->firm;
  }
}

bool ep_loads_flag(LLVMValueRef value) {
  // The user's own bools are bytes in memory.
  return LLVMIsALoadInst(value) &&
         LLVMIsAAllocaInst(LLVMGetOperand(value, 0)) &&
         LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind &&
         LLVMGetIntTypeWidth(LLVMTypeOf(value)) == 1;
}

void ep_add_anchor(struct ep_anchors *anchors, LLVMValueRef instruction,
                   struct ep_anchor anchor) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
  struct ep_anchor_table *table = location && LLVMDILocationGetLine(location)
                                      ? table_for(anchors, instruction)
                                      : NULL;
  if (table)
    EP_APPEND(table->all, anchor);
}

static int compare_entries(const void *left, const void *right) {
  const struct ep_anchor_entry *a = left, *b = right;
  return ep_compare_positions(a->position, b->position);
}

static struct ep_anchor_span unite(struct ep_anchor_span a,
                                   struct ep_anchor_span b) {
  return (struct ep_anchor_span){a.first < b.first ? a.first : b.first,
                                 a.last > b.last ? a.last : b.last};
}

/// The tree's second half has the entries, and item N unites 2N and 2N + 1.
static void index_table(struct ep_anchor_table *self) {
  size_t count = self->all.count;
  self->by_position = ep_allocate(count, sizeof *self->by_position);
  for (uint32_t i = 0; i < count; ++i)
    self->by_position[i] = (struct ep_anchor_entry){
        self->all.items[i].is_hidden ? (struct ep_position){0}
                                     : self->all.items[i].position,
        i};
  ep_sort(self->by_position, count, sizeof *self->by_position, compare_entries);

  self->tree = ep_allocate(2 * count, sizeof *self->tree);
  for (size_t i = 0; i < count; ++i) {
    uint32_t number = self->by_position[i].number;
    self->tree[count + i] = (struct ep_anchor_span){number, number};
  }
  for (size_t i = count; i-- > 1;)
    self->tree[i] = unite(self->tree[2 * i], self->tree[2 * i + 1]);
}

void ep_index_anchors(struct ep_anchors *anchors) {
  index_table(&anchors->firm);
  index_table(&anchors->hints);
}

static size_t entries_before(const struct ep_anchor_table *self,
                             struct ep_position position) {
  return ep_lower_bound(&(struct ep_anchor_entry){.position = position},
                        self->by_position, self->all.count,
                        sizeof *self->by_position, compare_entries);
}

struct ep_anchor_span ep_find_anchors(const struct ep_anchor_table *table,
                                      struct ep_position start,
                                      struct ep_position end) {
  struct ep_anchor_span span = {EP_NONE, 0};
  for (size_t low = table->all.count + entries_before(table, start),
              high = table->all.count + entries_before(table, end);
       low < high; low /= 2, high /= 2) {
    if (low % 2)
      span = unite(span, table->tree[low++]);
    if (high % 2)
      span = unite(span, table->tree[--high]);
  }
  return span;
}

static void free_table(struct ep_anchor_table *table) {
  free(table->all.items);
  free(table->by_position);
  free(table->tree);
}

void ep_free_anchors(struct ep_anchors *anchors) {
  free_table(&anchors->firm);
  free_table(&anchors->hints);
}
