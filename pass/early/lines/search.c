#include "search.h"

static const struct ep_stretch *at(struct ep_search self, uint32_t stretch) {
  return &self.graph->stretches.items[stretch];
}

typedef uint32_t label_search(const struct ep_labels *, uint64_t, uint32_t,
                              uint32_t);

static uint32_t find(struct ep_search self, label_search *search,
                     struct ep_count count, uint32_t low, uint32_t high) {
  // What comes before a counter may run as often, but only by chance.
  uint32_t counted = ep_counted_by(self.graph, count);
  if (counted != EP_NONE && low < counted && counted <= high)
    low = counted;
  uint32_t found =
      search(self.labels, ep_label_of(self.labels, count), low, high);
  return found != EP_NONE
             ? found
             : search(self.spare_labels, ep_label_of(self.spare_labels, count),
                      low, high);
}

uint32_t ep_find_first(struct ep_search search, struct ep_count count,
                       uint32_t low, uint32_t high) {
  return find(search, ep_first_with_label, count, low, high);
}

uint32_t ep_find_last(struct ep_search search, struct ep_count count,
                      uint32_t low, uint32_t high) {
  return find(search, ep_last_with_label, count, low, high);
}

uint32_t ep_stretch_of(struct ep_search search, uint32_t anchor) {
  const struct ep_anchor_table *firm = &search.graph->anchors.firm;
  return anchor < firm->all.count ? firm->all.items[anchor].stretch
                                  : (uint32_t)search.graph->stretches.count - 1;
}

struct ep_anchor_span ep_anchors_in(struct ep_search search,
                                    struct ep_range range) {
  return ep_find_anchors(&search.graph->anchors.firm, range.start, range.end);
}

/// The first stretch that runs as often as an anchor's instruction is left.
static uint32_t stretch_after(struct ep_search self, uint32_t anchor) {
  uint32_t stretch = ep_stretch_of(self, anchor);
  uint32_t next = at(self, stretch)->next;
  bool goes_on = ep_has_anchor(self.graph, stretch, anchor + 1) ||
                 (next != EP_NONE && at(self, next)->kind != EP_AFTER_CALL);
  return goes_on ? stretch : stretch + 1;
}

uint32_t ep_find_before(struct ep_search search, uint32_t anchor,
                        struct ep_count count) {
  if (anchor == EP_NONE)
    return EP_NONE;
  uint32_t stretch = ep_stretch_of(search, anchor);
  uint32_t found = ep_find_last(
      search, count, anchor ? stretch_after(search, anchor - 1) : 0, stretch);
  while (found == EP_NONE && (stretch = at(search, stretch)->twin) != EP_NONE)
    found = ep_find_last(search, count, stretch, stretch);
  return found;
}

uint32_t ep_find_hinted(struct ep_search search, struct ep_range range,
                        struct ep_count count) {
  const struct ep_anchor_table *hints = &search.graph->anchors.hints;
  uint32_t hint = ep_find_anchors(hints, range.start, range.end).first;
  if (hint == EP_NONE)
    return EP_NONE;
  uint32_t stretch = hints->all.items[hint].stretch;
  return ep_find_last(search, count, stretch, stretch);
}

uint32_t ep_earliest_at(struct ep_search search, struct ep_range range,
                        struct ep_position point) {
  struct ep_anchor_span before =
      ep_anchors_in(search, (struct ep_range){range.start, point});
  if (before.first == EP_NONE)
    return EP_NONE;
  // In f(1, g()), f is written before the 1, but is called after g.
  uint32_t next =
      ep_anchors_in(search, (struct ep_range){point, range.end}).first;
  return next < before.last ? ep_stretch_of(search, next)
                            : stretch_after(search, before.last);
}

uint32_t ep_rewind(struct ep_search search, uint32_t stretch,
                   struct ep_count count) {
  uint32_t anchor = at(search, stretch)->first_anchor;
  uint32_t found = ep_find_first(
      search, count, anchor ? stretch_after(search, anchor - 1) : 0, stretch);
  return found != EP_NONE ? found : stretch;
}

bool ep_has_one_entry(struct ep_search search, struct ep_anchor_span span) {
  uint32_t first = ep_stretch_of(search, span.first);
  for (uint32_t it = ep_stretch_of(search, span.last); it > first; --it) {
    if (at(search, it)->branch < first)
      return false;
    EP_FOR_EACH_SOURCE (source, search.graph, it)
      if (source < first)
        return false;
  }
  return true;
}
