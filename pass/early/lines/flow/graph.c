#include "graph.h"

#include "base/base.h"

uint32_t ep_add_stretch(struct ep_graph *graph, enum ep_stretch_kind kind) {
  EP_APPEND(graph->stretches, (struct ep_stretch){.kind = kind,
                                                  .next = EP_NONE,
                                                  .branch = EP_NONE,
                                                  .only_after = EP_NONE,
                                                  .last_source = EP_NONE,
                                                  .earlier_source = EP_NONE,
                                                  .is_quiet = true});
  return ep_stretch_count(graph) - 1;
}

uint32_t ep_add_edge(struct ep_graph *graph, uint32_t branch) {
  uint32_t edge = ep_add_stretch(graph, EP_EDGE);
  ep_stretch_at(graph, edge)->branch = branch;
  ++ep_stretch_at(graph, branch)->edge_count;
  EP_ASSERT(edge == branch + ep_stretch_at(graph, branch)->edge_count);
  return edge;
}

static void list_sources(const struct ep_graph *graph) {
  for (uint32_t i = 0; i < ep_stretch_count(graph); ++i) {
    struct ep_stretch *it = ep_stretch_at(graph, i);
    if (it->next == EP_NONE)
      continue;
    EP_ASSERT(it->next < ep_stretch_count(graph));
    EP_ASSERT(!it->edge_count && !it->is_way_out);
    struct ep_stretch *next = ep_stretch_at(graph, it->next);
    EP_ASSERT(next->branch == EP_NONE);
    EP_ASSERT(next->kind != EP_AFTER_CALL || it->next == i + 1);
    it->earlier_source = next->last_source;
    next->last_source = i;
  }
  for (size_t i = 0; i < graph->side_edges.count; ++i)
    ep_stretch_at(graph, graph->side_edges.items[i].to)->has_side_entry = true;
}

static void find_counted(struct ep_graph *graph) {
  graph->counted = ep_nones(graph->counter_count);
  for (uint32_t i = 0; i < ep_stretch_count(graph); ++i) {
    const struct ep_stretch *it = ep_stretch_at(graph, i);
    if (it->kind != EP_COUNTED)
      continue;
    EP_ASSERT(it->counter < graph->counter_count);
    uint32_t *counted = &graph->counted[it->counter];
    *counted = *counted == EP_NONE ? i : EP_SEVERAL;
  }
}

void ep_finish_graph(struct ep_graph *graph) {
  list_sources(graph);
  find_counted(graph);
  for (uint32_t i = 0; i < ep_stretch_count(graph); ++i) {
    struct ep_stretch *it = ep_stretch_at(graph, i);
    if (it->kind != EP_COUNTED)
      continue;
    uint32_t source = ep_only_source(graph, i);
    if (graph->counted[it->counter] == EP_SEVERAL) {
      it->kind = it->branch == EP_NONE ? EP_JOINED : EP_EDGE;
    } else if (source != EP_NONE &&
               ep_stretch_at(graph, source)->kind == EP_EDGE) {
      ep_stretch_at(graph, source)->kind = EP_COUNTED;
      ep_stretch_at(graph, source)->counter = it->counter;
    }
  }
}

void ep_free_graph(struct ep_graph *graph) {
  free(graph->stretches.items);
  free(graph->side_edges.items);
  free(graph->counted);
}
