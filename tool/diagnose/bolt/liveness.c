// First this walks forward from the targets, as far as x16 is untouched, and
// notes how each instruction was reached. Then it spreads the answer of each
// place where a walk has ended backward along those edges.

#include "liveness.h"

#include "instruction.h"

#include <stdlib.h>

typedef EP_LIST(uint32_t) indices;

struct node {
  uint8_t liveness : 2;
  bool is_seen : 1;
  bool falls_in : 1; ///< It is reached from the instruction before it.
  bool is_entry : 1;
  bool is_stub : 1;
};

struct edge {
  uint32_t from, next;
};

struct graph {
  const struct code *code;
  struct node *nodes;
  uint32_t *first_edge; ///< Of those that lead to each node; they count from 1.
  EP_LIST(struct edge) edges;
  indices pending, ends[X16_LIVE + 1];
  bool knows_readers;
};

static void find_readers(struct graph *graph) {
  const struct code *code = graph->code;
  for (size_t i = 0; i < code->fragments.count; ++i) {
    const struct fragment *it = &code->fragments.items[i];
    uint32_t end = i + 1 < code->fragments.count ? it[1].start : code->count;
    for (uint32_t at = it->start; at < end && !it->function->reads_x16; ++at) {
      uint32_t word = word_at(code, at);
      it->function->reads_x16 =
          may_name_x16(word) && !graph->nodes[at].is_stub && decode(word).reads;
    }
  }
  graph->knows_readers = true;
}

/// An indirect branch leaves its function, or else goes through a jump table.
static enum liveness after_indirect_branch(struct graph *graph, uint32_t at) {
  if (!graph->knows_readers)
    find_readers(graph);
  const struct fragment *fragment = fragment_at(graph->code, at);
  return fragment && !fragment->function->reads_x16 ? X16_DEAD : X16_UNDECIDED;
}

static void reach(struct graph *graph, uint32_t at) {
  if (!graph->nodes[at].is_seen)
    EP_APPEND(graph->pending, at);
  graph->nodes[at].is_seen = true;
}

static enum liveness add_edge(struct graph *graph, uint32_t from,
                              int32_t distance) {
  uint32_t to = index_of(graph->code, address_of(graph->code, from) +
                                          4 * (uint64_t)distance);
  if (to == NOWHERE)
    return X16_UNDECIDED;
  if (to == from + 1) {
    graph->nodes[to].falls_in = true;
  } else {
    EP_APPEND(graph->edges, (struct edge){from, graph->first_edge[to]});
    graph->first_edge[to] = (uint32_t)graph->edges.count;
  }
  reach(graph, to);
  return X16_DEAD;
}

/// Adds an instruction's edges, and returns what it shows by itself.
static enum liveness visit(struct graph *graph, uint32_t at) {
  const struct code *code = graph->code;
  uint32_t word = word_at(code, at);
  struct instruction instruction = decode(word);
  if (instruction.reads || instruction.writes)
    return instruction.reads ? X16_LIVE : X16_DEAD;
  switch (instruction.flow) {
  case FLOW_NEXT:
    return add_edge(graph, at, 1);
  case FLOW_BRANCH:
    return worse(add_edge(graph, at, 1),
                 add_edge(graph, at, instruction.distance));
  case FLOW_JUMP:
    return add_edge(graph, at, instruction.distance);
  case FLOW_INDIRECT:
    return after_indirect_branch(graph, at);
  case FLOW_END:
    return is_tls_call(word_at(code, at - 2), word_at(code, at - 1), word)
               ? add_edge(graph, at, 1)
               : X16_DEAD;
  default:
    return X16_UNDECIDED;
  }
}

static void spread(struct graph *graph, enum liveness liveness) {
  indices *pending = &graph->ends[liveness];
  while (pending->count) {
    uint32_t at = pending->items[--pending->count];
    struct node *node = &graph->nodes[at];
    // No function is passed anything in x16, so only proof outweighs that.
    if (node->liveness >= liveness || (node->is_entry && liveness != X16_LIVE))
      continue;
    node->liveness = liveness;
    if (node->falls_in)
      EP_APPEND(*pending, at - 1);
    for (uint32_t i = graph->first_edge[at]; i;
         i = graph->edges.items[i - 1].next)
      EP_APPEND(*pending, graph->edges.items[i - 1].from);
  }
  free(pending->items);
}

enum liveness *find_liveness(const struct code *code, stubs stubs) {
  struct graph graph = {.code = code,
                        .nodes = allocate(code->count * sizeof(struct node)),
                        .first_edge = allocate(code->count * sizeof(uint32_t))};
  for (size_t i = 0; i < code->fragments.count; ++i)
    graph.nodes[code->fragments.items[i].start].is_entry =
        code->fragments.items[i].is_entry;
  for (size_t i = 0; i < stubs.count; ++i) {
    for (uint32_t at = stubs.items[i].start; at <= stubs.items[i].end; ++at)
      graph.nodes[at].is_stub = true;
    uint32_t target = index_of(code, stubs.items[i].target);
    if (target != NOWHERE)
      reach(&graph, target);
  }

  while (graph.pending.count) {
    uint32_t at = graph.pending.items[--graph.pending.count];
    enum liveness liveness = visit(&graph, at);
    if (liveness != X16_DEAD)
      EP_APPEND(graph.ends[liveness], at);
  }
  spread(&graph, X16_LIVE);
  spread(&graph, X16_UNDECIDED);

  enum liveness *answers = allocate(stubs.count * sizeof *answers);
  for (size_t i = 0; i < stubs.count; ++i) {
    uint32_t target = index_of(code, stubs.items[i].target);
    answers[i] =
        target == NOWHERE ? X16_UNDECIDED : graph.nodes[target].liveness;
  }
  free(graph.nodes);
  free(graph.first_edge);
  free(graph.edges.items);
  free(graph.pending.items);
  return answers;
}
