// Counts the side of a condition that clang gets by subtraction.

#include "measure.h"
#include "ties.h"

/// A condition can be several branches, as `a ? b : c` is, or `!(a && b)`
/// before LLVM 18. This finds where its other side begins, or returns EP_NONE.
static uint32_t find_other_side(const struct ep_graph *graph,
                                uint32_t counted) {
  const struct ep_stretch *stretches = graph->stretches.items;
  uint32_t it = counted;
  while (stretches[it].branch == EP_NONE && stretches[it].last_source < it)
    it = stretches[it].last_source;
  uint32_t branch = stretches[it].branch;
  if (branch == EP_NONE || stretches[branch].edge_count != 2)
    return EP_NONE;
  // All the code of a condition comes before that of either side.
  it = it == branch + 1 ? branch + 2 : branch + 1;
  while (it < counted && stretches[it].next > it)
    it = stretches[it].next;
  return it > counted ? it : EP_NONE;
}

static bool count_several_edges(const struct ep_measurer *self,
                                struct ep_tie tie, struct ep_count *count) {
  const struct ep_graph *graph = self->search.graph;
  uint64_t missing = ep_label_of(self->search.labels, tie.other_count);
  uint32_t other = missing ? find_other_side(graph, tie.counted) : EP_NONE;
  if (other == EP_NONE)
    return false;
  *count = (struct ep_count){0};
  // The first ways there may be those of an earlier condition.
  EP_FOR_EACH_SOURCE (source, graph, other) {
    if (source > tie.counted || !missing)
      continue;
    *count = ep_add(&self->sums, *count, self->sums.of_stretches[source]);
    missing -= self->search.labels->of_stretches[source];
  }
  return count->kind != EP_ZERO &&
         (!missing || ep_label_of(self->search.spare_labels, tie.other_count));
}

static bool count_other_side(const struct ep_measurer *self, struct ep_tie tie,
                             struct ep_count *count) {
  // When clang folds a switch, a case's counter may directly follow an edge of
  // some other branch, which has a counter of its own.
  if (tie.other_edge != EP_NONE && tie.counted_edge != EP_NONE &&
      self->search.graph->stretches.items[tie.other_edge].kind == EP_COUNTED &&
      ep_find_first(self->search, tie.other_count, tie.other_edge,
                    tie.other_edge) == EP_NONE)
    return false;
  if (tie.other_edge != EP_NONE)
    *count = self->sums.of_stretches[tie.other_edge];
  else if (tie.counted_edge != EP_NONE)
    *count = ep_sum_of_other_edges(&self->sums, tie.counted_edge);
  else
    return tie.counted != EP_NONE && count_several_edges(self, tie, count);
  // A switch with nothing but a default has no other edge.
  return count->kind != EP_ZERO;
}

/// A count that is always 0. A plain zero would tell llvm-cov that the side is
/// not to be listed, so this prefers a counter that clang has left out.
static struct ep_count never(const struct ep_measurer *self,
                             struct ep_count count) {
  const struct ep_graph *graph = self->search.graph;
  struct ep_count last = ep_last_term(self->sums.mapping, count);
  bool is_left_out =
      last.kind == EP_COUNTER && ep_counted_by(graph, last) == EP_NONE;
  // The stretch after the last has a counter that nothing will increment.
  return is_left_out ? last
                     : (struct ep_count){EP_COUNTER,
                                         graph->counter_count +
                                             (uint32_t)graph->stretches.count};
}

/// For a side of a condition that has no branch in the code.
static bool count_by_label(const struct ep_measurer *self, uint32_t condition,
                           struct ep_count *count) {
  if (count->kind == EP_ZERO)
    return true;
  const struct ep_labels *labels = self->search.labels;
  uint64_t label = ep_label_of(labels, *count);
  if (condition != EP_NONE && label == ep_region_label(self, condition) &&
      self->places[condition].count.kind != EP_ZERO) {
    *count = self->places[condition].count;
    return self->places[condition].is_found;
  }
  if (count->kind == EP_COUNTER)
    return true;
  uint32_t stretch =
      ep_find_first(self->search, *count, 0, ep_last_stretch(self->search));
  if (stretch != EP_NONE) {
    *count = self->sums.of_stretches[stretch];
    return true;
  }
  if (label && ep_label_of(self->search.spare_labels, *count))
    return false;
  *count = never(self, *count);
  return true;
}

void ep_measure_branch(struct ep_measurer *measurer, struct ep_item item) {
  const struct ep_region *region = &measurer->regions[item.region];
  struct ep_place *place = &measurer->places[item.region];
  *place = (struct ep_place){.is_found = true,
                             .count = region->count,
                             .false_count = region->false_count};
  struct ep_tie tie =
      ep_tie(measurer->search.graph, region, measurer->sums.mapping);
  struct ep_count *other =
      tie.other_is_true ? &place->count : &place->false_count;
  struct ep_count *own =
      tie.other_is_true ? &place->false_count : &place->count;

  struct ep_count count;
  if (!count_other_side(measurer, tie, &count)) {
    place->is_found = count_by_label(measurer, item.parent, other);
    place->is_found &= count_by_label(measurer, item.parent, own);
    return;
  }
  *other = count;
  // For a missing default, the remaining side is all the cases.
  if (ep_is_expression(*own))
    *own = ep_sum_of_other_edges(&measurer->sums, tie.other_edge);
}

void ep_measure_dead_branch(struct ep_measurer *measurer, struct ep_item item) {
  const struct ep_region *region = &measurer->regions[item.region];
  struct ep_place *place = &measurer->places[item.region];
  if (region->count.kind != EP_ZERO)
    place->count = never(measurer, region->count);
  if (region->false_count.kind != EP_ZERO)
    place->false_count = never(measurer, region->false_count);
}
