// Each branch has one remaining edge, the one nearest to a way out. Its other
// edges get random labels, and that one gets the rest, so that what flows into
// any stretch flows out again.
//
// Clang's expressions do not always follow the flow. They take no notice of
// [[noreturn]], for one. So the labels are worked out a second time, with each
// branch set to what clang believes of it.

#include "labels.h"

#include "base/base.h"
#include "ties.h"

struct ep_label_entry {
  uint64_t label;
  uint32_t stretch;
};

struct note {
  uint32_t remaining_edge;
  bool is_reached, is_fixed;
  /// It closes an endless loop. What has flowed in must be lost somewhere, so
  /// this passes on a random label in place of its own.
  bool is_sink;
};

struct labeller {
  const struct ep_graph *graph;
  const struct ep_stretch *stretches;
  enum ep_run run;
  uint64_t *labels;
  struct note *notes;
  /// Each stretch comes before those that its label depends on.
  EP_LIST(uint32_t) order;
  size_t searched;
};

static uint64_t random_label(uint64_t seed) {
  return ep_hash(ep_hash(ep_hash(1, seed), seed), seed);
}

static void reach(struct labeller *self, uint32_t stretch) {
  if (!self->notes[stretch].is_reached)
    EP_APPEND(self->order, stretch);
  self->notes[stretch].is_reached = true;
}

static void search_backwards(struct labeller *self) {
  for (; self->searched < self->order.count; ++self->searched) {
    uint32_t stretch = self->order.items[self->searched];
    EP_FOR_EACH_SOURCE (source, self->graph, stretch)
      reach(self, source);
    uint32_t branch = self->stretches[stretch].branch;
    if (branch != EP_NONE && !self->notes[branch].is_reached) {
      self->notes[branch].remaining_edge = stretch;
      reach(self, branch);
    }
  }
}

static void fix(const struct labeller *self, uint32_t stretch, uint64_t label) {
  self->labels[stretch] = label;
  self->notes[stretch].is_fixed = true;
}

/// Clang's counts know nothing of its own checks, such as that of a
/// dynamic_cast. No flow may be lost to their failures.
static void shut_failures(const struct labeller *self, uint32_t branch) {
  EP_FOR_EACH_EDGE (edge, self->graph, branch)
    if (self->stretches[edge].kind == EP_COUNTED &&
        self->run == EP_RUN_WITH_FAILURES)
      return;
  EP_FOR_EACH_EDGE (edge, self->graph, branch)
    if (!self->notes[edge].is_reached)
      fix(self, edge, 0);
}

static void choose_remaining_edges(struct labeller *self, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i)
    if (ep_is_way_out(&self->stretches[i]))
      reach(self, i);
  search_backwards(self);
  for (size_t i = 0; i < self->order.count; ++i)
    shut_failures(self, self->order.items[i]);

  for (uint32_t i = 0; i < count; ++i)
    if (ep_is_end(&self->stretches[i]))
      reach(self, i);
  search_backwards(self);
  // What is left leads to endless loops.
  for (uint32_t i = count; i--;) {
    self->notes[i].is_sink = !self->notes[i].is_reached;
    reach(self, i);
    search_backwards(self);
  }
}

static void fix_at_random(const struct labeller *self, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) {
    uint32_t branch = self->stretches[i].branch;
    bool is_free = branch == EP_NONE ? self->stretches[i].last_source == EP_NONE
                                     : self->notes[branch].remaining_edge != i;
    // Clang does not believe in a handler that it has no counter for.
    bool is_unknown = i && self->stretches[i].kind == EP_JOINED;
    if (is_free && !self->notes[i].is_fixed)
      fix(self, i, is_unknown ? 0 : random_label(i));
  }
}

/// What flows into a branch, and not out along its edges.
static uint64_t surplus(const struct labeller *self, uint32_t branch) {
  uint64_t label = self->labels[branch];
  EP_FOR_EACH_EDGE (edge, self->graph, branch)
    label -= self->labels[edge];
  return label;
}

static void spread(const struct labeller *self) {
  for (size_t i = self->order.count; i--;) {
    uint32_t stretch = self->order.items[i];
    if (self->notes[stretch].is_fixed)
      continue;
    if (self->stretches[stretch].branch != EP_NONE) {
      self->labels[stretch] += surplus(self, self->stretches[stretch].branch);
      continue;
    }
    self->labels[stretch] = 0;
    EP_FOR_EACH_SOURCE (source, self->graph, stretch)
      self->labels[stretch] += self->notes[source].is_sink
                                   ? random_label(~(uint64_t)source)
                                   : self->labels[source];
  }
}

static uint32_t only_earlier_source(const struct labeller *self,
                                    uint32_t stretch) {
  EP_FOR_EACH_SOURCE (source, self->graph, stretch)
    if (source < stretch)
      return self->stretches[source].earlier_source == EP_NONE ? source
                                                               : EP_NONE;
  return EP_NONE;
}

/// Has the straight code that leads to a branch agree with its edges.
static void spread_backwards(const struct labeller *self, uint32_t branch) {
  uint64_t error = surplus(self, branch);
  for (uint32_t it = branch;
       error && it != EP_NONE && !self->notes[it].is_fixed &&
       self->stretches[it].branch == EP_NONE;
       it = only_earlier_source(self, it))
    self->labels[it] -= error;
}

static void follow_clang(const struct labeller *self,
                         const struct ep_mapping *mapping,
                         const struct ep_labels *labels) {
  for (uint32_t i = 0; i < labels->count; ++i)
    self->notes[i].is_fixed |= self->stretches[i].kind == EP_COUNTED;
  for (size_t i = 0; i < mapping->regions.count; ++i) {
    struct ep_tie tie =
        ep_tie(self->graph, &mapping->regions.items[i], mapping);
    if (tie.other_edge != EP_NONE &&
        self->stretches[tie.other_edge].kind != EP_COUNTED)
      fix(self, tie.other_edge, ep_label_of(labels, tie.other_count));
  }
  spread(self);
  for (uint32_t i = 0; i < labels->count; ++i)
    if (self->stretches[i].edge_count)
      spread_backwards(self, i);
}

static void label_counters(const struct ep_graph *graph,
                           const struct ep_mapping *mapping,
                           const ep_lost_counters *lost,
                           struct ep_labels *labels) {
  for (uint32_t i = 0; i < graph->counter_count; ++i)
    if (graph->counted[i] != EP_NONE)
      labels->of_counters[i] = labels->of_stretches[graph->counted[i]];
  for (size_t i = 0;; ++i) {
    ep_evaluate(mapping, labels->of_counters, graph->counter_count,
                &labels->evaluation);
    if (i == lost->count)
      return;
    struct ep_lost_counter it = lost->items[i];
    labels->of_counters[it.counter] =
        labels->of_stretches[it.stretch] - ep_label_of(labels, it.count);
    ep_free_evaluation(&labels->evaluation);
  }
}

static int compare_entries(const void *left, const void *right) {
  const struct ep_label_entry *a = left, *b = right;
  return a->label != b->label ? EP_COMPARE(a->label, b->label)
                              : EP_COMPARE(a->stretch, b->stretch);
}

void ep_label(const struct ep_graph *graph, const struct ep_mapping *mapping,
              const ep_lost_counters *lost, enum ep_run run,
              struct ep_labels *labels) {
  uint32_t count = (uint32_t)graph->stretches.count;
  *labels = (struct ep_labels){
      .of_stretches = ep_allocate(count, sizeof(uint64_t)),
      .of_counters = ep_allocate(graph->counter_count, sizeof(uint64_t)),
      .sorted = ep_allocate(count, sizeof *labels->sorted),
      .count = count};
  struct labeller self = {.graph = graph,
                          .stretches = graph->stretches.items,
                          .run = run,
                          .labels = labels->of_stretches,
                          .notes = ep_allocate(count, sizeof *self.notes)};
  choose_remaining_edges(&self, count);
  fix_at_random(&self, count);
  spread(&self);
  label_counters(graph, mapping, lost, labels);
  follow_clang(&self, mapping, labels);

  for (uint32_t i = 0; i < count; ++i) {
    labels->sorted[i] = (struct ep_label_entry){labels->of_stretches[i], i};
    labels->has_endless_loop |= self.notes[i].is_sink;
  }
  free(self.notes);
  free(self.order.items);
  ep_sort(labels->sorted, count, sizeof *labels->sorted, compare_entries);
}

static size_t entries_before(const struct ep_labels *labels, uint64_t label,
                             uint32_t stretch) {
  return ep_lower_bound(&(struct ep_label_entry){label, stretch},
                        labels->sorted, labels->count, sizeof *labels->sorted,
                        compare_entries);
}

static uint32_t if_wanted(const struct ep_labels *labels, size_t index,
                          uint64_t label, uint32_t low, uint32_t high) {
  if (!label || index >= labels->count)
    return EP_NONE;
  struct ep_label_entry entry = labels->sorted[index];
  return entry.label == label && low <= entry.stretch && entry.stretch <= high
             ? entry.stretch
             : EP_NONE;
}

uint32_t ep_first_with_label(const struct ep_labels *labels, uint64_t label,
                             uint32_t low, uint32_t high) {
  return if_wanted(labels, entries_before(labels, label, low), label, low,
                   high);
}

uint32_t ep_last_with_label(const struct ep_labels *labels, uint64_t label,
                            uint32_t low, uint32_t high) {
  return if_wanted(labels, entries_before(labels, label, high + 1) - 1, label,
                   low, high);
}

void ep_free_labels(struct ep_labels *labels) {
  free(labels->of_stretches);
  free(labels->of_counters);
  free(labels->sorted);
  ep_free_evaluation(&labels->evaluation);
}
