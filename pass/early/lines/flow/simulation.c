// Each branch has one remaining edge, the one nearest to a way out. Its other
// edges get random counts, and the remaining edge gets the rest.

#include "simulation.h"

#include "base/base.h"

struct ep_simulated_stretch {
  uint32_t remaining_edge;
  bool is_reached, is_fixed;
  /// It closes an endless loop. What has flowed in must be lost somewhere, so
  /// it passes on a random count in place of its own.
  bool is_sink;
};

struct ep_simulated_count {
  uint64_t count;
  uint32_t stretch;
};

static uint64_t random_count(uint64_t seed) {
  return ep_hash(ep_hash(ep_hash(1, seed), seed), seed);
}

static void reach(struct ep_simulation *self, uint32_t stretch) {
  if (!self->notes[stretch].is_reached)
    EP_APPEND(self->order, stretch);
  self->notes[stretch].is_reached = true;
}

/// Reaches all that lead to the stretches in the order, from `*next` on.
static void search_backwards(struct ep_simulation *self, size_t *next) {
  for (; *next < self->order.count; ++*next) {
    uint32_t stretch = self->order.items[*next];
    EP_FOR_EACH_SOURCE (source, self->graph, stretch)
      reach(self, source);
    uint32_t branch = ep_stretch_at(self->graph, stretch)->branch;
    if (branch != EP_NONE && !self->notes[branch].is_reached) {
      self->notes[branch].remaining_edge = stretch;
      reach(self, branch);
    }
  }
}

static void fix(const struct ep_simulation *self, uint32_t stretch,
                uint64_t count) {
  self->of_stretches[stretch] = count;
  self->notes[stretch].is_fixed = true;
}

/// A compiler's counts know nothing of its own checks, such as that of an
/// array's bounds. No flow may be lost to their failures.
static void shut_failures(const struct ep_simulation *self, uint32_t branch) {
  EP_FOR_EACH_EDGE (edge, self->graph, branch)
    if (ep_stretch_at(self->graph, edge)->kind == EP_COUNTED)
      return;
  EP_FOR_EACH_EDGE (edge, self->graph, branch)
    if (!self->notes[edge].is_reached)
      fix(self, edge, 0);
}

static void choose_remaining_edges(struct ep_simulation *self) {
  const struct ep_stretch *stretches = self->graph->stretches.items;
  uint32_t count = ep_stretch_count(self->graph);
  size_t next = 0;
  for (uint32_t i = 0; i < count; ++i)
    if (stretches[i].is_way_out)
      reach(self, i);
  search_backwards(self, &next);
  for (size_t i = 0; i < self->order.count; ++i)
    shut_failures(self, self->order.items[i]);

  for (uint32_t i = 0; i < count; ++i)
    if (stretches[i].next == EP_NONE && !stretches[i].edge_count)
      reach(self, i);
  search_backwards(self, &next);
  // What is left leads to endless loops.
  for (uint32_t i = count; i--;) {
    self->notes[i].is_sink = !self->notes[i].is_reached;
    reach(self, i);
    search_backwards(self, &next);
  }
}

static void fix_at_random(const struct ep_simulation *self) {
  for (uint32_t i = 0; i < ep_stretch_count(self->graph); ++i) {
    const struct ep_stretch *it = ep_stretch_at(self->graph, i);
    bool is_free = it->branch == EP_NONE
                       ? it->last_source == EP_NONE
                       : self->notes[it->branch].remaining_edge != i;
    // The compiler does not believe in a handler that it has no counter for.
    bool is_unknown = i && it->kind == EP_JOINED;
    if (is_free && !self->notes[i].is_fixed)
      fix(self, i, is_unknown ? 0 : random_count(i));
  }
}

/// What flows into a branch, and not out along its edges.
static uint64_t surplus(const struct ep_simulation *self, uint32_t branch) {
  uint64_t count = self->of_stretches[branch];
  EP_FOR_EACH_EDGE (edge, self->graph, branch)
    count -= self->of_stretches[edge];
  return count;
}

static void spread(const struct ep_simulation *self) {
  for (size_t i = self->order.count; i--;) {
    uint32_t stretch = self->order.items[i];
    uint32_t branch = ep_stretch_at(self->graph, stretch)->branch;
    if (self->notes[stretch].is_fixed)
      continue;
    if (branch != EP_NONE) {
      self->of_stretches[stretch] += surplus(self, branch);
      continue;
    }
    self->of_stretches[stretch] = 0;
    EP_FOR_EACH_SOURCE (source, self->graph, stretch)
      self->of_stretches[stretch] += self->notes[source].is_sink
                                         ? random_count(~(uint64_t)source)
                                         : self->of_stretches[source];
  }
}

struct ep_simulation ep_simulate(const struct ep_graph *graph) {
  uint32_t count = ep_stretch_count(graph);
  struct ep_simulation self = {
      graph, ep_allocate(count, sizeof(uint64_t)),
      ep_allocate(graph->counter_count, sizeof(uint64_t)),
      .notes = ep_allocate(count, sizeof *self.notes)};
  choose_remaining_edges(&self);
  EP_ASSERT(self.order.count == count);
  fix_at_random(&self);
  spread(&self);
  for (uint32_t i = 0; i < count; ++i) {
    const struct ep_stretch *it = ep_stretch_at(graph, i);
    EP_ASSERT(!it->edge_count || !surplus(&self, i));
    if (it->kind == EP_COUNTED) {
      self.notes[i].is_fixed = true;
      self.of_counters[it->counter] = self.of_stretches[i];
    }
  }
  return self;
}

void ep_overrule_edge(const struct ep_simulation *simulation, uint32_t edge,
                      uint64_t count) {
  if (ep_stretch_at(simulation->graph, edge)->kind == EP_EDGE)
    fix(simulation, edge, count);
}

/// Has the straight code that leads to a branch agree with its edges.
static void spread_backwards(const struct ep_simulation *self,
                             uint32_t branch) {
  uint64_t error = surplus(self, branch);
  for (uint32_t it = branch;
       error && it != EP_NONE && !self->notes[it].is_fixed &&
       ep_stretch_at(self->graph, it)->branch == EP_NONE;
       it = ep_only_source(self->graph, it))
    self->of_stretches[it] -= error;
}

static int compare_counts(const void *left, const void *right) {
  const struct ep_simulated_count *a = left, *b = right;
  return a->count != b->count ? EP_COMPARE(a->count, b->count)
                              : EP_COMPARE(a->stretch, b->stretch);
}

void ep_finish_simulation(struct ep_simulation *simulation) {
  uint32_t count = ep_stretch_count(simulation->graph);
  spread(simulation);
  for (uint32_t i = 0; i < count; ++i)
    if (ep_stretch_at(simulation->graph, i)->edge_count)
      spread_backwards(simulation, i);
  simulation->sorted = ep_allocate(count, sizeof *simulation->sorted);
  for (uint32_t i = 0; i < count; ++i)
    simulation->sorted[i] =
        (struct ep_simulated_count){simulation->of_stretches[i], i};
  ep_sort(simulation->sorted, count, sizeof *simulation->sorted,
          compare_counts);
}

static uint32_t find(const struct ep_simulation *self, uint64_t count,
                     uint32_t low, uint32_t high, bool wants_last) {
  uint32_t size = ep_stretch_count(self->graph);
  struct ep_simulated_count key = {count, low};
  if (wants_last)
    key.stretch = high < size ? high + 1 : size;
  size_t index =
      ep_lower_bound(&key, self->sorted, size, sizeof key, compare_counts) -
      wants_last;
  if (!count || index >= size)
    return EP_NONE;
  struct ep_simulated_count it = self->sorted[index];
  return it.count == count && low <= it.stretch && it.stretch <= high
             ? it.stretch
             : EP_NONE;
}

uint32_t ep_first_with_count(const struct ep_simulation *simulation,
                             uint64_t count, uint32_t low, uint32_t high) {
  return find(simulation, count, low, high, false);
}

uint32_t ep_last_with_count(const struct ep_simulation *simulation,
                            uint64_t count, uint32_t low, uint32_t high) {
  return find(simulation, count, low, high, true);
}

void ep_free_simulation(struct ep_simulation *simulation) {
  free(simulation->of_stretches);
  free(simulation->of_counters);
  free(simulation->notes);
  free(simulation->order.items);
  free(simulation->sorted);
}
