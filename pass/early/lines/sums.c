#include "sums.h"

struct ep_count ep_add(const struct ep_sums *sums, struct ep_count left,
                       struct ep_count right) {
  if (left.kind == EP_ZERO || right.kind == EP_ZERO)
    return left.kind == EP_ZERO ? right : left;
  EP_APPEND(sums->mapping->expressions, (struct ep_expression){left, right});
  return (struct ep_count){EP_ADD,
                           (uint32_t)sums->mapping->expressions.count - 1};
}

static bool is_sum(const struct ep_stretch *stretch) {
  return stretch->kind == EP_JOINED && stretch->last_source != EP_NONE;
}

/// Adds up the sources of each stretch that this one is the last to wait for.
static void pass_on(const struct ep_sums *self, uint32_t stretch,
                    uint32_t *awaited) {
  const struct ep_stretch *stretches = self->graph->stretches.items;
  for (uint32_t it = stretches[stretch].next;
       it != EP_NONE && is_sum(&stretches[it]) && !--awaited[it];
       it = stretches[it].next) {
    struct ep_count sum = {0};
    EP_FOR_EACH_SOURCE (source, self->graph, it)
      sum = ep_add(self, sum, self->of_stretches[source]);
    self->of_stretches[it] = sum;
  }
}

struct ep_sums ep_make_sums(const struct ep_graph *graph,
                            struct ep_mapping *mapping) {
  const struct ep_stretch *stretches = graph->stretches.items;
  size_t count = graph->stretches.count;
  struct ep_sums self = {graph, mapping,
                         ep_allocate(count, sizeof(struct ep_count)),
                         ep_allocate(count, sizeof(struct ep_count))};
  uint32_t *awaited = ep_allocate(count, sizeof *awaited);
  for (uint32_t i = 0; i < count; ++i) {
    self.of_stretches[i] = (struct ep_count){
        EP_COUNTER, stretches[i].kind == EP_COUNTED ? stretches[i].counter
                                                    : graph->counter_count + i};
    if (stretches[i].next != EP_NONE)
      ++awaited[stretches[i].next];
  }
  for (uint32_t i = 0; i < count; ++i)
    if (!is_sum(&stretches[i]))
      pass_on(&self, i, awaited);
  free(awaited);
  return self;
}

struct ep_count ep_sum_of_other_edges(const struct ep_sums *sums,
                                      uint32_t edge) {
  struct ep_count *others = sums->of_other_edges;
  if (others[edge].kind != EP_ZERO)
    return others[edge];

  // The cases of a switch share the sums of those before and those after them,
  // so that the mapping stays linear in size.
  uint32_t branch = sums->graph->stretches.items[edge].branch;
  struct ep_count before = {0}, after = {0};
  EP_FOR_EACH_EDGE (it, sums->graph, branch) {
    others[it] = before;
    before = ep_add(sums, before, sums->of_stretches[it]);
  }
  for (uint32_t it = branch + sums->graph->stretches.items[branch].edge_count;
       it > branch; --it) {
    others[it] = ep_add(sums, others[it], after);
    after = ep_add(sums, after, sums->of_stretches[it]);
  }
  return others[edge];
}

void ep_free_sums(struct ep_sums *sums) {
  free(sums->of_stretches);
  free(sums->of_other_edges);
}
