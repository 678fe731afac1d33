#include "entries.h"

#include "base/base.h"

struct member {
  struct ep_dominance place;
  uint32_t stretch;
};

struct counter {
  const struct ep_sums *sums;
  const struct ep_dominance *tree;
  /// The members that no other dominates, by rank.
  EP_LIST(struct member) heads;
  EP_LIST(uint32_t) joins; ///< Whose sources are still to be looked at.
};

static int compare_ranks(const void *left, const void *right) {
  return EP_COMPARE(((const struct member *)left)->place.rank,
                    ((const struct member *)right)->place.rank);
}

static bool is_inside(const struct counter *self, uint32_t stretch) {
  struct member after = {.place.rank = self->tree[stretch].rank + 1};
  size_t index = ep_lower_bound(&after, self->heads.items, self->heads.count,
                                sizeof after, compare_ranks);
  return index &&
         ep_dominates(self->heads.items[index - 1].place, self->tree[stretch]);
}

/// Whether `source` leads back to `join` for another round. The loops that a
/// compiler makes for itself, as over an array's elements, are told by their
/// lack of a counter.
static bool closes_loop(const struct ep_graph *graph, uint32_t source,
                        uint32_t join) {
  return source >= join && ep_stretch_at(graph, source)->kind != EP_EDGE;
}

/// How often `member` is reached from outside the set, or for another round. It
/// looks back through the joins that have no code.
static struct ep_count count_ways_in(struct counter *self, uint32_t member,
                                     bool is_head) {
  const struct ep_graph *graph = self->sums->graph;
  struct ep_count sum = {0};
  bool is_all = is_head;
  for (EP_APPEND(self->joins, member); self->joins.count;) {
    uint32_t join = self->joins.items[--self->joins.count];
    EP_FOR_EACH_SOURCE (source, graph, join) {
      const struct ep_stretch *it = ep_stretch_at(graph, source);
      if (source < join && it->kind == EP_JOINED && !it->has_code &&
          it->last_source != EP_NONE)
        EP_APPEND(self->joins, source);
      else if (closes_loop(graph, source, join) || !is_inside(self, source))
        sum = ep_add(self->sums, sum, self->sums->of_stretches[source]);
      else
        is_all = false;
    }
  }
  return is_all ? self->sums->of_stretches[member] : sum;
}

struct ep_entries ep_count_entries(const struct ep_sums *sums,
                                   const struct ep_dominance *tree,
                                   const uint32_t *set, size_t size) {
  struct counter self = {.sums = sums, .tree = tree};
  struct member *members = ep_allocate(size, sizeof *members);
  for (size_t i = 0; i < size; ++i)
    members[i] = (struct member){tree[set[i]], set[i]};
  ep_sort(members, size, sizeof *members, compare_ranks);
  for (size_t i = 0; i < size; ++i)
    if (!i || !ep_dominates(self.heads.items[self.heads.count - 1].place,
                            members[i].place))
      EP_APPEND(self.heads, members[i]);

  struct ep_entries entries = {.first = EP_NONE, .last = EP_NONE};
  for (size_t i = 0, next_head = 0; i < size; ++i) {
    uint32_t it = members[i].stretch;
    if (i && it == members[i - 1].stretch)
      continue;
    bool is_head = next_head < self.heads.count &&
                   self.heads.items[next_head].stretch == it;
    next_head += is_head;
    // Only a head's own count includes what comes in by a side edge.
    struct ep_count count =
        is_head && (self.heads.count == 1 ||
                    ep_stretch_at(sums->graph, it)->has_side_entry)
            ? sums->of_stretches[it]
            : count_ways_in(&self, it, is_head);
    if (count.kind == EP_ZERO)
      continue;
    entries.count = ep_add(sums, entries.count, count);
    entries.first = entries.first == EP_NONE ? it : entries.first;
    entries.last = it;
  }
  EP_ASSERT(!size || entries.count.kind != EP_ZERO);
  free(members);
  free(self.heads.items);
  free(self.joins.items);
  return entries;
}

bool ep_runs_once_per_entry(const struct ep_graph *graph,
                            const struct ep_dominance *tree,
                            struct ep_entries entries, uint32_t stretch) {
  enum { MAX_STEPS = 64 };
  for (unsigned steps = 0; steps < MAX_STEPS && stretch != EP_NONE; ++steps) {
    if (stretch == entries.first || stretch == entries.last)
      return true;
    if (ep_starts_loop(graph, stretch))
      break;
    stretch = tree[stretch].parent;
  }
  return false;
}
