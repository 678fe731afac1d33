// Tarjan's strongly connected components, without recursion.

#include "cycles.h"

#include "edit.h"

#include <llvm-c/Core.h>

struct ep_node {
  struct ep_node *parent, *below;  ///< In the search tree, and on the stack.
  const struct ep_node *component; ///< Its first node, once it is complete.
  unsigned order, low;             ///< 0 until the node is reached.
  size_t next_successor, successors_end;
  bool on_cycle;
};

struct search {
  struct ep_cycles *cycles;
  ep_list_successors *list_successors;
  ep_values successors; ///< Of all the nodes reached.
  struct ep_node *top;  ///< Of the stack.
  unsigned reached;
};

static struct ep_node *node_of(const struct ep_cycles *cycles,
                               LLVMValueRef value) {
  return &cycles->nodes[ep_number_of(&cycles->values, value)];
}

static void reach(struct search *self, struct ep_node *node) {
  node->order = node->low = ++self->reached;
  node->below = self->top;
  self->top = node;
  node->next_successor = self->successors.count;
  self->list_successors(self->cycles->values.items[node - self->cycles->nodes],
                        &self->successors);
  node->successors_end = self->successors.count;
}

static void pop_component(struct search *self, const struct ep_node *first) {
  bool several = self->top != first;
  for (; self->top && self->top->order >= first->order;
       self->top = self->top->below) {
    self->top->component = first;
    self->top->on_cycle |= several;
  }
}

static void search_from(struct search *self, struct ep_node *node) {
  for (reach(self, node); node;) {
    if (node->next_successor < node->successors_end) {
      LLVMValueRef successor = self->successors.items[node->next_successor++];
      if (!ep_is_among(&self->cycles->values, successor))
        continue;
      struct ep_node *next = node_of(self->cycles, successor);
      if (!next->order) {
        next->parent = node;
        node = next;
        reach(self, node);
      } else if (!next->component) {
        node->low = next->order < node->low ? next->order : node->low;
        self->cycles->any = node->on_cycle = true;
      }
      continue;
    }

    if (node->low == node->order)
      pop_component(self, node);
    if (node->parent && node->low < node->parent->low)
      node->parent->low = node->low;
    node = node->parent;
  }
}

struct ep_cycles ep_find_cycles_among(ep_values values,
                                      ep_list_successors *list_successors) {
  ep_number(&values);
  struct ep_cycles cycles = {
      .values = values,
      .nodes = ep_allocate(values.count, sizeof *cycles.nodes)};
  struct search search = {.cycles = &cycles,
                          .list_successors = list_successors};
  for (size_t i = 0; i < values.count; ++i)
    if (!cycles.nodes[i].order)
      search_from(&search, &cycles.nodes[i]);
  free((void *)search.successors.items);
  return cycles;
}

bool ep_share_a_cycle(const struct ep_cycles *cycles, LLVMValueRef one,
                      LLVMValueRef other) {
  const struct ep_node *node = node_of(cycles, one);
  return node->on_cycle && node->component == node_of(cycles, other)->component;
}

static void list_next_blocks(LLVMValueRef block, ep_values *successors) {
  LLVMValueRef exit = LLVMGetBasicBlockTerminator(LLVMValueAsBasicBlock(block));
  for (unsigned i = 0; i < LLVMGetNumSuccessors(exit); ++i)
    EP_APPEND(*successors, LLVMBasicBlockAsValue(LLVMGetSuccessor(exit, i)));
}

struct ep_cycles ep_find_cycles_through(ep_values blocks) {
  return ep_find_cycles_among(blocks, list_next_blocks);
}

struct ep_cycles ep_find_cycles(LLVMValueRef function) {
  return ep_find_cycles_through(ep_blocks_of(function));
}

bool ep_is_on_cycle(const struct ep_cycles *cycles, LLVMBasicBlockRef block) {
  LLVMValueRef value = LLVMBasicBlockAsValue(block);
  return ep_is_among(&cycles->values, value) &&
         node_of(cycles, value)->on_cycle;
}

void ep_free_cycles(struct ep_cycles *cycles) {
  free((void *)cycles->values.items);
  free(cycles->nodes);
}
