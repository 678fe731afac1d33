#include "lost_counters.h"

#include "do_once.h"
#include "ties.h"

/// One of clang's counts, and a stretch that it is meant to count.
struct clue {
  uint32_t stretch;
  struct ep_count count;
  /// It comes from a position. The region may be the rest of one that begins in
  /// a macro, and then holds the code of the macro's arguments too.
  bool is_doubtful;
};

struct solver {
  const struct ep_graph *graph;
  const struct ep_mapping *mapping;
  uint64_t *is_unknown;          ///< For each counter, 1 or 0.
  struct ep_evaluation unknowns; ///< How many of those each count adds.
  EP_LIST(struct clue) clues;
  ep_lost_counters lost;
};

/// Of the counters that clang has left out, those of dead code have their
/// regions in the order of their numbers. That of a try is lower than its
/// handlers', but is only used after them. Returns whether any may be such.
static bool find_unknowns(struct solver *self, const ep_outline *outline) {
  const struct ep_graph *graph = self->graph;
  self->is_unknown = ep_find_repeat_counters(graph);
  for (uint32_t i = 0; i < graph->counter_count; ++i)
    self->is_unknown[i] = !self->is_unknown[i] && graph->counted[i] == EP_NONE;

  uint32_t last_dead = 0;
  for (size_t i = 0; i < outline->count; ++i) {
    const struct ep_region *region =
        &self->mapping->regions.items[outline->items[i].region];
    uint32_t counter = region->count.index;
    if (region->kind == EP_CODE && region->count.kind == EP_COUNTER &&
        counter > last_dead && counter < graph->counter_count &&
        self->is_unknown[counter]) {
      self->is_unknown[counter] = 0;
      last_dead = counter;
    }
  }
  bool any = false;
  for (uint32_t i = 0; i < graph->counter_count; ++i) {
    self->is_unknown[i] &= i < last_dead;
    any |= self->is_unknown[i] != 0;
  }
  return any;
}

static bool adds_unknown(const struct solver *self, struct ep_count count) {
  return (int64_t)ep_value_of(&self->unknowns, count) > 0;
}

/// The stretch of the first code in some text. EP_NONE if there is none, or if
/// that may run more or less often than the text is begun, as in a loop.
static uint32_t plain_start(const struct ep_graph *graph,
                            struct ep_range text) {
  const struct ep_anchor_table *firm = &graph->anchors.firm;
  uint32_t anchor = ep_find_anchors(firm, text.start, text.end).first;
  if (anchor == EP_NONE)
    return EP_NONE;
  const struct ep_stretch *stretches = graph->stretches.items;
  uint32_t start = firm->all.items[anchor].stretch;
  for (uint32_t it = start;
       it != EP_NONE && stretches[it].first_anchor == anchor; --it) {
    uint32_t source = stretches[it].last_source;
    if (stretches[it].kind == EP_COUNTED || stretches[it].kind == EP_EDGE ||
        (source != EP_NONE && source >= it))
      return EP_NONE;
  }
  return start;
}

static void add_clue(struct solver *self, struct clue clue) {
  if (clue.stretch != EP_NONE && adds_unknown(self, clue.count))
    EP_APPEND(self->clues, clue);
}

static void add_branch_clues(struct solver *self) {
  for (size_t i = 0; i < self->mapping->regions.count; ++i) {
    struct ep_tie tie =
        ep_tie(self->graph, &self->mapping->regions.items[i], self->mapping);
    add_clue(self, (struct clue){tie.other_edge, tie.other_count, false});
  }
}

static void add_position_clues(struct solver *self) {
  const struct ep_mapping *mapping = self->mapping;
  const struct ep_region *regions = mapping->regions.items;
  struct ep_count *file_counts =
      ep_allocate(mapping->files.count, sizeof *file_counts);
  for (size_t i = mapping->regions.count; i--;)
    file_counts[regions[i].file] = regions[i].count;

  for (size_t i = 0; i < mapping->regions.count && !regions[i].file; ++i) {
    struct ep_range text = ep_text_of(&regions[i]);
    if (regions[i].kind == EP_CODE)
      add_clue(self,
               (struct clue){plain_start(self->graph, ep_without_brace(text)),
                             regions[i].count, true});
    else if (regions[i].kind == EP_EXPANSION)
      add_clue(self,
               (struct clue){plain_start(self->graph, text),
                             file_counts[regions[i].expanded_file], true});
  }
  free(file_counts);
}

static int compare_clues(const void *left, const void *right) {
  const struct clue *a = left, *b = right;
  int order = EP_COMPARE(a->is_doubtful, b->is_doubtful);
  order = order ? order : EP_COMPARE(a->stretch, b->stretch);
  order = order ? order : EP_COMPARE(a->count.kind, b->count.kind);
  return order ? order : EP_COMPARE(a->count.index, b->count.index);
}

/// An unknown counter that the count adds, or EP_NONE.
static uint32_t unknown_in(const struct solver *self, struct ep_count count) {
  while (ep_is_expression(count) && adds_unknown(self, count)) {
    struct ep_expression terms = self->mapping->expressions.items[count.index];
    count = count.kind == EP_SUBTRACT || adds_unknown(self, terms.left)
                ? terms.left
                : terms.right;
  }
  return adds_unknown(self, count) ? count.index : EP_NONE;
}

static void count_unknowns(struct solver *self) {
  ep_free_evaluation(&self->unknowns);
  ep_evaluate(self->mapping, self->is_unknown, self->graph->counter_count,
              &self->unknowns);
}

/// Among equals the earliest goes first, as clang's counts can go astray later
/// for other reasons.
static void follow_clues(struct solver *self) {
  EP_SORT(self->clues, compare_clues);
  for (size_t i = 0; i < self->clues.count; ++i) {
    struct clue clue = self->clues.items[i];
    uint32_t counter = unknown_in(self, clue.count);
    if (counter == EP_NONE)
      continue;
    EP_APPEND(self->lost,
              (struct ep_lost_counter){counter, clue.count, clue.stretch});
    self->is_unknown[counter] = 0;
    count_unknowns(self);
  }
}

ep_lost_counters ep_find_lost_counters(const struct ep_graph *graph,
                                       const struct ep_mapping *mapping,
                                       const ep_outline *outline,
                                       bool has_positions) {
  struct solver self = {.graph = graph, .mapping = mapping};
  if (find_unknowns(&self, outline)) {
    count_unknowns(&self);
    add_branch_clues(&self);
    if (has_positions)
      add_position_clues(&self);
    follow_clues(&self);
  }
  free(self.clues.items);
  ep_free_evaluation(&self.unknowns);
  free(self.is_unknown);
  return self.lost;
}
