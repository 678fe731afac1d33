// A region with a counter of its own begins where that is incremented. Any
// other begins at or just before its first anchor: not always at it, since that
// may be in a loop. The simulation tells which stretch there has the region's
// count.
//
// All the code of a macro has one position, so there the regions are taken in
// the order in which they are written, each at the next stretch that has its
// count.

#include "regions.h"

struct matcher {
  const struct ep_function *function;
  const struct ep_region *regions;
  uint32_t *stretches; ///< The result.
  bool *has_region;    ///< For each counter, whether a region has had it.
  uint32_t latest;     ///< The stretch of the latest region that has one.
  struct {
    uint32_t anchor;      ///< The first of its code, or EP_NONE.
    uint32_t first, last; ///< The stretches that its code lies between.
    bool has_begun;       ///< Its first region has been seen.
  } macro;
};

static uint64_t simulated(const struct matcher *self, uint32_t region) {
  return ep_simulated(self->function, self->regions[region].count);
}

static uint32_t stretch_of(const struct matcher *self, uint32_t anchor) {
  const ep_anchor_list *all = &self->function->anchors.all;
  return anchor < all->count ? all->items[anchor].stretch : EP_NONE;
}

static bool has_count_of_parent(const struct matcher *self,
                                struct ep_ordered_region item) {
  return item.parent != EP_NONE &&
         ep_is_same_count(self->regions[item.region].count,
                          self->regions[item.parent].count);
}

/// Returns a stretch that has the region's count and leads to `anchor` with no
/// other anchor in between. If there is none, clang's count is wrong, as it is
/// after a call that never returns. This then returns the anchor's own, unless
/// a counter on the way there shows that another region has begun.
static uint32_t find_before(const struct matcher *self, uint32_t region,
                            uint32_t anchor) {
  uint32_t own = stretch_of(self, anchor);
  uint32_t low = anchor ? stretch_of(self, anchor - 1) : 0;
  uint32_t found = ep_last_with_count(&self->function->simulation,
                                      simulated(self, region), low, own);
  for (uint32_t it = own; found == EP_NONE && it > low; --it)
    if (ep_stretch_at(self->function->graph, it)->kind == EP_COUNTED &&
        ep_stretch_at(self->function->graph, it)->branch == EP_NONE)
      return EP_NONE;
  return found != EP_NONE ? found : own;
}

/// For a region that has no anchor to go by.
static uint32_t find_by_count(const struct matcher *self, uint32_t region,
                              uint32_t low, uint32_t high) {
  const struct ep_simulation *simulation = &self->function->simulation;
  uint32_t found =
      ep_first_with_count(simulation, simulated(self, region), low, high);
  // The increment of a for loop is written before the body, but runs after it.
  return found != EP_NONE
             ? found
             : ep_last_with_count(simulation, simulated(self, region), 0, low);
}

/// A constant has no code, and is reached with the code before it on its line.
static uint32_t anchor_on_line(const struct matcher *self,
                               struct ep_ordered_region item) {
  struct ep_position end = self->regions[item.region].start,
                     start = {end.line, 0};
  if (item.parent != EP_NONE &&
      ep_is_before(start, self->regions[item.parent].start))
    start = self->regions[item.parent].start;
  ++end.column;
  return ep_anchors_between(&self->function->anchors, start, end).first;
}

static uint32_t find_in_own_file(const struct matcher *self,
                                 struct ep_ordered_region item) {
  const struct ep_region *region = &self->regions[item.region];
  uint32_t anchor =
      ep_anchors_between(&self->function->anchors, region->start, region->end)
          .first;
  if (anchor != EP_NONE)
    return find_before(self, item.region, anchor);
  if (!has_count_of_parent(self, item))
    return find_by_count(self, item.region, self->latest, EP_NONE);
  anchor = anchor_on_line(self, item);
  return anchor == EP_NONE ? EP_NONE : find_before(self, item.region, anchor);
}

/// From LLVM 22 on, the code of a macro's arguments is said to be where they
/// are written, which is before `end`.
static void enter_macro(struct matcher *self, struct ep_ordered_region item,
                        struct ep_position end) {
  struct ep_position start = self->regions[item.region].start;
  const struct ep_anchors *anchors = &self->function->anchors;
  struct ep_position line_end = {start.line + 1, 0};
  self->macro.anchor =
      ep_anchors_between(anchors, start,
                         ep_is_before(end, line_end) ? end : line_end)
          .first;
  self->macro.last =
      self->macro.anchor == EP_NONE
          ? EP_NONE
          : stretch_of(self, ep_anchors_between(anchors, start, end).last + 1);
  self->macro.first = self->latest;
  self->macro.has_begun = false;
}

static uint32_t find_start_of_macro(const struct matcher *self,
                                    struct ep_ordered_region item) {
  if (self->macro.anchor != EP_NONE)
    return find_before(self, item.region, self->macro.anchor);
  if (!has_count_of_parent(self, item))
    return find_by_count(self, item.region, self->latest, EP_NONE);
  uint32_t anchor = anchor_on_line(
      self, (struct ep_ordered_region){item.use, item.parent, EP_NONE});
  return anchor == EP_NONE ? EP_NONE : find_before(self, item.region, anchor);
}

static uint32_t find_in_macro(const struct matcher *self,
                              struct ep_ordered_region item) {
  if (!self->macro.has_begun)
    return find_start_of_macro(self, item);
  // The regions in an argument are in no order.
  bool is_in_argument =
      item.parent != EP_NONE && ep_have_same_text(&self->regions[item.region],
                                                  &self->regions[item.parent]);
  uint32_t low = is_in_argument ? self->macro.first : self->latest;
  if (!has_count_of_parent(self, item))
    return find_by_count(self, item.region, low, EP_NONE);
  uint32_t parent = self->stretches[item.parent];
  uint32_t found =
      ep_first_with_count(&self->function->simulation,
                          simulated(self, item.region), low, self->macro.last);
  return found != EP_NONE && parent != EP_NONE ? found : parent;
}

static uint32_t find(struct matcher *self, struct ep_ordered_region item) {
  const struct ep_region *region = &self->regions[item.region];
  uint32_t counted = ep_counted_by(self->function->graph, region->count);
  if (counted != EP_NONE && !self->has_region[region->count.index]) {
    self->has_region[region->count.index] = true;
    return counted;
  }
  if (!item.region)
    return self->function->entry;
  return region->count.kind == EP_ZERO ? EP_NONE
         : !region->file               ? find_in_own_file(self, item)
         : item.use != EP_NONE         ? find_in_macro(self, item)
                                       : EP_NONE;
}

/// Where the next region of the function's own file starts, after the one at
/// `index` in the region_order and all that starts with it.
static struct ep_position start_of_next(const struct matcher *self,
                                        size_t index) {
  const ep_region_order *region_order = &self->function->region_order;
  struct ep_position end = self->regions[region_order->items[index].region].end;
  while (++index < region_order->count) {
    const struct ep_region *it =
        &self->regions[region_order->items[index].region];
    if (!it->file && ep_is_before(end, it->start))
      return it->start;
  }
  return (struct ep_position){UINT32_MAX, 0};
}

///   #define CLEAR(p) SET(p, 0)
///   if (x)
///     CLEAR(p);
///
/// Clang gives the text of CLEAR the count from before the `if`, and only that
/// of SET the right one.
static void follow_inner_macros(const struct matcher *self) {
  const ep_region_order *region_order = &self->function->region_order;
  for (size_t i = region_order->count; i-- > 2;) {
    uint32_t outer = region_order->items[i - 2].region,
             inner = region_order->items[i].region;
    const struct ep_region *use =
        &self->regions[region_order->items[i - 1].region];
    if (use->kind == EP_EXPANSION && use->file &&
        use->file == self->regions[outer].file &&
        use->expanded_file == self->regions[inner].file &&
        self->regions[outer].kind == EP_CODE &&
        self->regions[outer - 1].file != use->file &&
        !ep_compare_positions(use->start, self->regions[outer].start) &&
        self->stretches[inner] != EP_NONE)
      self->stretches[outer] = self->stretches[inner];
  }
}

uint32_t *ep_match_regions(const struct ep_function *function) {
  struct matcher self = {
      function, function->mapping->regions.items,
      ep_nones(function->mapping->regions.count),
      ep_allocate(function->graph->counter_count, sizeof(bool)),
      .latest = function->entry};
  for (size_t i = 0; i < function->region_order.count; ++i) {
    struct ep_ordered_region item = function->region_order.items[i];
    const struct ep_region *region = &self.regions[item.region];
    if (region->kind == EP_EXPANSION && !region->file)
      enter_macro(&self, item, start_of_next(&self, i));
    if (region->kind != EP_CODE)
      continue;
    uint32_t stretch = self.stretches[item.region] = find(&self, item);
    if (stretch != EP_NONE)
      self.latest = stretch;
    if (!self.macro.has_begun)
      self.macro.first = self.latest;
    self.macro.has_begun = true;
  }
  follow_inner_macros(&self);
  free(self.has_region);
  return self.stretches;
}

void ep_measure_regions(const struct ep_function *function,
                        const uint32_t *stretches) {
  struct ep_region *regions = function->mapping->regions.items;
  for (size_t i = 0; i < function->region_order.count; ++i) {
    struct ep_ordered_region item = function->region_order.items[i];
    struct ep_region *it = &regions[item.region];
    if (it->kind != EP_CODE && it->kind != EP_GAP)
      continue;
    if (stretches[item.region] != EP_NONE) {
      it->count = function->sums.of_stretches[stretches[item.region]];
    } else if (ep_simulated(function, it->count)) {
      // Its count only colours its text.
      it->kind = EP_GAP;
      it->count = item.parent != EP_NONE
                      ? regions[item.parent].count
                      : function->sums.of_stretches[function->entry];
    } else {
      it->count = (struct ep_count){0};
    }
  }
}
