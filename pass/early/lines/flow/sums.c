#include "sums.h"

#include "base/base.h"

struct ep_count ep_add(const struct ep_sums *sums, struct ep_count left,
                       struct ep_count right) {
  if (left.kind == EP_ZERO || right.kind == EP_ZERO)
    return left.kind == EP_ZERO ? right : left;
  EP_APPEND(sums->mapping->expressions, (struct ep_expression){left, right});
  return (struct ep_count){EP_ADD,
                           (uint32_t)sums->mapping->expressions.count - 1};
}

static struct ep_count new_counter(const struct ep_sums *self,
                                   uint32_t stretch) {
  return (struct ep_count){EP_COUNTER, self->graph->counter_count + stretch};
}

/// How often a stretch runs, by its own counter or those after it. This is a
/// zero if they do not say, or would be needed for nothing else.
static struct ep_count count_ahead(const struct ep_sums *self, uint32_t stretch,
                                   const bool *is_needed) {
  const struct ep_stretch *it = ep_stretch_at(self->graph, stretch);
  struct ep_count sum = {0};
  if (it->kind == EP_COUNTED)
    return (struct ep_count){EP_COUNTER, it->counter};
  if (!it->is_quiet)
    return sum;
  if (it->next != EP_NONE && ep_only_source(self->graph, it->next) == stretch) {
    EP_ASSERT(ep_stretch_at(self->graph, it->next)->kind != EP_AFTER_CALL);
    return self->of_stretches[it->next];
  }
  EP_FOR_EACH_EDGE (edge, self->graph, stretch)
    if (self->of_stretches[edge].kind == EP_ZERO && !is_needed[edge])
      return sum;
  EP_FOR_EACH_EDGE (edge, self->graph, stretch)
    sum = ep_add(self, sum,
                 self->of_stretches[edge].kind == EP_ZERO
                     ? new_counter(self, edge)
                     : self->of_stretches[edge]);
  return sum;
}

/// Adds up the sources of each stretch for which `known` is the last to wait.
static void pass_on(const struct ep_sums *self, uint32_t known,
                    uint32_t *awaited) {
  for (uint32_t it = ep_stretch_at(self->graph, known)->next;
       it != EP_NONE && awaited[it];
       it = ep_stretch_at(self->graph, it)->next) {
    if (--awaited[it])
      return;
    struct ep_count sum = {0};
    EP_FOR_EACH_SOURCE (source, self->graph, it)
      sum = ep_add(self, sum, self->of_stretches[source]);
    self->of_stretches[it] = sum;
  }
}

struct ep_sums ep_make_sums(const struct ep_graph *graph, const bool *is_needed,
                            struct ep_mapping *mapping) {
  uint32_t count = ep_stretch_count(graph);
  struct ep_sums self = {graph, mapping,
                         ep_allocate(count, sizeof(struct ep_count)),
                         ep_allocate(count, sizeof(struct ep_count))};
  for (uint32_t i = count; i--;)
    self.of_stretches[i] = count_ahead(&self, i, is_needed);

  // A join that waits for itself, in a loop with no branch, keeps its counter.
  uint32_t *awaited = ep_allocate(count, sizeof *awaited);
  EP_LIST(uint32_t) known = {0};
  for (uint32_t i = 0; i < count; ++i) {
    if (self.of_stretches[i].kind == EP_ZERO) {
      self.of_stretches[i] = new_counter(&self, i);
      if (ep_stretch_at(graph, i)->kind == EP_JOINED)
        EP_FOR_EACH_SOURCE (source, graph, i)
          ++awaited[i];
    }
    if (!awaited[i])
      EP_APPEND(known, i);
  }
  for (size_t i = 0; i < known.count; ++i)
    pass_on(&self, known.items[i], awaited);
  free(known.items);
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
  uint32_t branch = ep_stretch_at(sums->graph, edge)->branch;
  EP_ASSERT(branch != EP_NONE);
  struct ep_count before = {0}, after = {0};
  EP_FOR_EACH_EDGE (it, sums->graph, branch) {
    others[it] = before;
    before = ep_add(sums, before, sums->of_stretches[it]);
  }
  for (uint32_t it = branch + ep_stretch_at(sums->graph, branch)->edge_count;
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
