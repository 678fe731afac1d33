// Works out how often the start of a line is reached, in a region that began on
// an earlier line.

#include "exits.h"
#include "measure.h"

/// How often some code is begun, for any destination of cleanups. The repeats
/// of a loop that it is the head of do not count.
static struct ep_count count_entries(const struct ep_measurer *self,
                                     uint32_t stretch) {
  const struct ep_graph *graph = self->search.graph;
  struct ep_count sum = {0};
  uint32_t last_source = graph->stretches.items[stretch].last_source;
  if (last_source != EP_NONE && last_source >= stretch) {
    EP_FOR_EACH_SOURCE (source, graph, stretch)
      if (source < stretch)
        sum = ep_add(&self->sums, sum, self->sums.of_stretches[source]);
    return sum;
  }
  for (; stretch != EP_NONE; stretch = graph->stretches.items[stretch].twin)
    sum = ep_add(&self->sums, sum, self->sums.of_stretches[stretch]);
  return sum;
}

/// For a line whose first code does not run as often as its region, such as
/// `: b;` at the end of a ?:. Clang would give it the region's count.
static struct ep_count count_own_code(const struct ep_measurer *self,
                                      struct ep_range line,
                                      struct ep_count count,
                                      struct ep_anchor_span own) {
  uint32_t first = ep_stretch_of(self->search, own.first);
  // A line that begins with && also has the test of what came before.
  uint32_t found = ep_find_hinted(self->search, line, count);
  if (found > first)
    found = ep_has_one_entry(self->search, own)
                ? EP_NONE
                : ep_find_last(self->search, count, 0, first);
  return found != EP_NONE ? self->sums.of_stretches[found]
                          : count_entries(self, first);
}

/// Whether the code just before a line and that just after it run equally
/// often.
static bool is_amid_arm(const struct ep_measurer *self,
                        struct ep_anchor_span before, uint32_t next) {
  const uint64_t *labels = self->search.labels->of_stretches;
  return next != EP_NONE && before.first < next &&
         labels[ep_stretch_of(self->search, next - 1)] ==
             labels[ep_stretch_of(self->search, next)];
}

static struct ep_count count_without_code(const struct ep_measurer *self,
                                          struct ep_item item,
                                          struct ep_anchor_span before) {
  const struct ep_region *region = &self->regions[item.region];
  uint32_t first = self->places[item.region].latest_stretch;
  struct ep_exits exits = ep_count_exits(
      &self->sums,
      (struct ep_code_before){
          self->ranges[item.region].start, item.line, first,
          self->previous_counted > first ? self->previous_counted : first,
          before.first == EP_NONE ? EP_NONE : before.last,
          self->counted_regions});
  if (exits.normal.kind != EP_ZERO)
    return exits.normal;
  // If a brace after abort() could never be reached, no test could cover it. A
  // line before the brace may be dead code, though, unless it ends a throw.
  return item.line == region->end.line ? exits.dead_ends : exits.throws;
}

struct ep_count ep_measure_line(struct ep_measurer *measurer,
                                struct ep_item item) {
  const struct ep_region *region = &measurer->regions[item.region];
  struct ep_place *place = &measurer->places[item.region];
  place->latest_line = item.line;
  if (place->latest_stretch == EP_NONE)
    return place->count;

  struct ep_count count = region->count;
  struct ep_range range = measurer->ranges[item.region];
  struct ep_range rest =
      ep_without_brace((struct ep_range){{item.line, 0}, range.end});
  struct ep_range line = rest;
  if (item.line < rest.end.line)
    line.end = (struct ep_position){item.line + 1, 0};
  struct ep_anchor_span own = ep_anchors_in(measurer->search, line);
  uint32_t next = ep_anchors_in(measurer->search, rest).first;
  struct ep_anchor_span before = ep_anchors_in(
      measurer->search, (struct ep_range){range.start, rest.start});
  // A statement's first line is reached when any part of the statement is. Its
  // further lines may run in any order, and each is reached with its own code.
  bool continues = before.first != EP_NONE && before.last > next;
  uint32_t found = continues && own.first != EP_NONE
                       ? EP_NONE
                       : ep_find_before(measurer->search, next, count);
  if (found == EP_NONE)
    found = ep_find_before(measurer->search, own.first, count);

  if (found != EP_NONE) {
    place->latest_stretch = found;
    return place->latest_count = measurer->sums.of_stretches[found];
  }
  if (own.first == EP_NONE && is_amid_arm(measurer, before, next))
    return place->latest_count =
               measurer->sums
                   .of_stretches[ep_stretch_of(measurer->search, next)];
  return place->latest_count = own.first != EP_NONE
                                   ? count_own_code(measurer, line, count, own)
                                   : count_without_code(measurer, item, before);
}
