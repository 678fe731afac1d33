// Tarjan's strongly connected components, without recursion.

#include "cycles.h"

#include <llvm-c/Core.h>
#include <stdint.h>
#include <stdlib.h>

struct ep_node {
  LLVMBasicBlockRef block;
  struct ep_node *parent, *below; ///< In the search tree, and on the stack.
  unsigned order, low;            ///< 0 until the node is reached.
  unsigned next_successor;
  bool on_stack, on_cycle;
};

static int compare_nodes(const void *left, const void *right) {
  uintptr_t a = (uintptr_t)((const struct ep_node *)left)->block;
  uintptr_t b = (uintptr_t)((const struct ep_node *)right)->block;
  return (a > b) - (a < b);
}

static struct ep_node *node_of(const struct ep_cycles *cycles,
                               LLVMBasicBlockRef block) {
  return bsearch(&(struct ep_node){.block = block}, cycles->nodes,
                 cycles->count, sizeof *cycles->nodes, compare_nodes);
}

/// Pops the component whose first node is `root`; returns the new top.
static struct ep_node *pop_component(struct ep_node *top,
                                     const struct ep_node *root) {
  bool several = top != root;
  for (; top && top->order >= root->order; top = top->below) {
    top->on_stack = false;
    top->on_cycle |= several;
  }
  return top;
}

static void search_from(struct ep_cycles *cycles, struct ep_node *node) {
  unsigned reached = 0;
  for (struct ep_node *top = NULL; node;) {
    if (!node->order) {
      node->order = node->low = ++reached;
      node->on_stack = true;
      node->below = top;
      top = node;
    }

    LLVMValueRef exit = LLVMGetBasicBlockTerminator(node->block);
    if (node->next_successor < LLVMGetNumSuccessors(exit)) {
      struct ep_node *next =
          node_of(cycles, LLVMGetSuccessor(exit, node->next_successor++));
      if (!next->order) {
        next->parent = node;
        node = next;
      } else if (next->on_stack) {
        node->low = next->order < node->low ? next->order : node->low;
        cycles->any = node->on_cycle = true;
      }
      continue;
    }

    if (node->low == node->order)
      top = pop_component(top, node);
    if (node->parent && node->low < node->parent->low)
      node->parent->low = node->low;
    node = node->parent;
  }
}

struct ep_cycles ep_find_cycles(LLVMValueRef function) {
  struct ep_cycles cycles = {.count = LLVMCountBasicBlocks(function)};
  cycles.nodes = calloc(cycles.count, sizeof *cycles.nodes);
  if (!cycles.nodes)
    abort();
  LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function);
  for (size_t i = 0; block; block = LLVMGetNextBasicBlock(block))
    cycles.nodes[i++].block = block;
  qsort(cycles.nodes, cycles.count, sizeof *cycles.nodes, compare_nodes);
  search_from(&cycles, node_of(&cycles, LLVMGetEntryBasicBlock(function)));
  return cycles;
}

bool ep_is_on_cycle(const struct ep_cycles *cycles, LLVMBasicBlockRef block) {
  return node_of(cycles, block)->on_cycle;
}

void ep_free_cycles(struct ep_cycles *cycles) { free(cycles->nodes); }
