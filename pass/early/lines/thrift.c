#include "thrift.h"

#include "sums.h"

struct thrift {
  struct ep_sums sums;
  const struct ep_stretch *stretches;
  size_t first_sum, sum_count;
  bool *is_used;             ///< For each stretch, whether its own counter is.
  struct ep_count *new_sums; ///< What each of the sums becomes.
};

/// The stretch whose provisional counter this is, or EP_NONE.
static uint32_t stretch_of(const struct thrift *self, struct ep_count count) {
  const struct ep_graph *graph = self->sums.graph;
  return count.kind == EP_COUNTER && count.index >= graph->counter_count &&
                 count.index - graph->counter_count < graph->stretches.count
             ? count.index - graph->counter_count
             : EP_NONE;
}

static void use(const struct thrift *self, struct ep_count count) {
  if (ep_is_expression(count))
    self->new_sums[count.index].kind = EP_ADD;
  else if (stretch_of(self, count) != EP_NONE)
    self->is_used[stretch_of(self, count)] = true;
}

static void find_used(const struct thrift *self,
                      const struct ep_mapping *mapping) {
  for (size_t i = 0; i < mapping->regions.count; ++i) {
    use(self, mapping->regions.items[i].count);
    use(self, mapping->regions.items[i].false_count);
  }
  for (size_t i = self->sum_count; i-- > self->first_sum;)
    if (self->new_sums[i].kind == EP_ADD) {
      use(self, mapping->expressions.items[i].left);
      use(self, mapping->expressions.items[i].right);
    }
}

/// How often a stretch runs, by the counters after it, or else a zero.
static struct ep_count count_from_later(const struct thrift *self,
                                        uint32_t it) {
  struct ep_count sum = {0};
  while (self->stretches[it].is_quiet && self->stretches[it].next != EP_NONE) {
    uint32_t next = self->stretches[it].next;
    if (self->stretches[next].last_source != it ||
        self->stretches[it].earlier_source != EP_NONE || next < it)
      return sum;
    it = next;
  }
  if (!self->stretches[it].is_quiet)
    return sum;
  EP_FOR_EACH_EDGE (edge, self->sums.graph, it) {
    if (self->stretches[edge].kind != EP_COUNTED && !self->is_used[edge])
      return (struct ep_count){0};
    sum = ep_add(&self->sums, sum, self->sums.of_stretches[edge]);
  }
  return sum;
}

static struct ep_count replace(const struct thrift *self,
                               struct ep_count count) {
  if (ep_is_expression(count))
    return count.index < self->first_sum ? count : self->new_sums[count.index];
  uint32_t stretch = stretch_of(self, count);
  return stretch == EP_NONE ? count : self->sums.of_stretches[stretch];
}

void ep_spare_counters(const struct ep_graph *graph, struct ep_mapping *mapping,
                       size_t first_sum) {
  size_t sum_count = mapping->expressions.count;
  struct thrift self = {ep_make_sums(graph, mapping),
                        graph->stretches.items,
                        first_sum,
                        sum_count,
                        ep_allocate(graph->stretches.count, sizeof(bool)),
                        ep_allocate(sum_count, sizeof(struct ep_count))};
  find_used(&self, mapping);
  for (uint32_t i = (uint32_t)graph->stretches.count; i--;) {
    struct ep_count later =
        self.is_used[i] ? count_from_later(&self, i) : (struct ep_count){0};
    if (later.kind != EP_ZERO)
      self.sums.of_stretches[i] = later;
  }

  for (size_t i = first_sum; i < sum_count; ++i) {
    struct ep_expression sum = mapping->expressions.items[i];
    if (self.new_sums[i].kind == EP_ADD)
      self.new_sums[i] = ep_add(&self.sums, replace(&self, sum.left),
                                replace(&self, sum.right));
  }
  for (size_t i = 0; i < mapping->regions.count; ++i) {
    struct ep_region *region = &mapping->regions.items[i];
    region->count = replace(&self, region->count);
    region->false_count = replace(&self, region->false_count);
  }
  ep_free_sums(&self.sums);
  free(self.is_used);
  free(self.new_sums);
}
