#include "instantiation.h"

#include "decisions.h"
#include "profile/folded.h"

#include "mapping/evaluate.h"

static bool is_missing(struct ep_count count,
                       const struct function_counts *counts) {
  return count.kind == EP_COUNTER && count.index >= counts->counter_count;
}

static bool lacks_counters(const struct ep_mapping *mapping,
                           const struct function_counts *counts) {
  bool lacks = false;
  for (size_t i = 0; i < mapping->expressions.count; ++i)
    lacks |= is_missing(mapping->expressions.items[i].left, counts) ||
             is_missing(mapping->expressions.items[i].right, counts);
  for (size_t i = 0; i < mapping->regions.count; ++i)
    lacks |= is_missing(mapping->regions.items[i].count, counts) ||
             is_missing(mapping->regions.items[i].false_count, counts);
  return lacks;
}

/// With derived lines, a difference can be below zero, as after a fork.
static uint64_t value_of(const struct ep_evaluation *evaluation,
                         struct ep_count count) {
  uint64_t value = ep_value_of(evaluation, count);
  return ep_is_expression(count) && value > INT64_MAX ? 0 : value;
}

void append_region(struct instantiation *self, struct region region) {
  uint32_t index = (uint32_t)self->regions.count++;
  struct function_file *file = &self->files.items[region.file];
  if (!file->region_count++)
    file->first_region = index;
  if (region.kind == EP_EXPANSION && region.expanded_file > region.file)
    self->files.items[region.expanded_file].expansion = index;
  bool is_partial = region.range.start.column == EP_PARTIAL_FIRST_LINE_COLUMN;
  self->has_marks |=
      is_partial || region.range.start.column == EP_FIRST_LINE_COLUMN;
  self->has_derived_branch |= is_partial;
  self->regions.items[index] = region;
}

static const char *add_region(struct instantiation *self,
                              const struct ep_region *from,
                              const struct ep_evaluation *evaluation) {
  struct range range = {from->start, from->end};
  if (!range.start.column && !range.end.column) {
    range.start.column = 1;
    range.end.column = END_OF_LINE;
  }
  if (ep_is_before(range.end, range.start) || !range.start.line)
    return "a region is in no possible place";
  if (range.end.line > MAX_LINE)
    return "a region goes beyond line " EP_QUOTE(MAX_LINE);
  if (from->kind == EP_MCDC_DECISION)
    return NULL;

  append_region(
      self,
      (struct region){.range = range,
                      .outcomes = {{value_of(evaluation, from->count),
                                    value_of(evaluation, from->false_count)},
                                   {from->count.kind != EP_ZERO,
                                    from->false_count.kind != EP_ZERO}},
                      .kind = from->kind,
                      .file = from->file,
                      .expanded_file = from->expanded_file});
  return NULL;
}

static void forget_counts(struct instantiation *self) {
  for (size_t i = 0; i < self->regions.count; ++i) {
    uint64_t *counts = self->regions.items[i].outcomes.counts;
    for (int side = WHEN_TRUE; side <= WHEN_FALSE; ++side)
      counts[side] = counts[side] ? UNCOUNTED : 0;
  }
}

/// The runs in which just the same regions have run.
struct likeness {
  struct test_run example;
  EP_LIST(test_set) tests;
};

static void add_likeness(struct instantiation *self,
                         const struct ep_mapping *mapping,
                         const struct ep_evaluation *evaluation,
                         test_set tests) {
  struct region *region = self->regions.items;
  for (size_t i = 0; i < mapping->regions.count; ++i) {
    const struct ep_region *it = &mapping->regions.items[i];
    if (it->kind != EP_MCDC_DECISION && value_of(evaluation, it->count))
      add_tests(&region->tests, tests);
    region += it->kind != EP_MCDC_DECISION;
  }
}

/// Lays each test's own counts against the mapping, since a derived count is a
/// difference. A measured one is a sum, for which it matters only what is zero.
static void find_tests(struct instantiation *self,
                       const struct ep_mapping *mapping,
                       const struct function_counts *counts) {
  uint64_t *counters = allocate(counts->counter_count * sizeof *counters);
  bool has_only_sums = self->has_marks && !self->has_derived_branch;
  EP_LIST(struct likeness) all = {0};
  struct table table = {0};
  for (size_t i = 0; i < counts->runs.count; ++i) {
    unfold_run(counts->runs.items[i], counters, counts->counter_count);
    uint64_t hash = 0;
    for (uint32_t j = 0; j < counts->counter_count; ++j)
      hash = ep_hash(hash, has_only_sums ? counters[j] != 0 : counters[j]);
    size_t index = index_for(&table, hash, all.count);
    if (index >= all.count)
      EP_APPEND(all, (struct likeness){.example = counts->runs.items[i]});
    EP_APPEND(all.items[index].tests, counts->runs.items[i].test);
  }
  EP_FOR_EACH (it, all) {
    unfold_run(it->example, counters, counts->counter_count);
    struct ep_evaluation evaluation;
    ep_evaluate(mapping, counters, counts->counter_count, &evaluation);
    add_likeness(self, mapping, &evaluation,
                 unite_all(it->tests.items, it->tests.count));
    ep_free_evaluation(&evaluation);
    free(it->tests.items);
  }
  free(all.items);
  free_table(&table);
  free(counters);
}

/// An expansion has the count of the first region that it expands to.
static void count_expansions(struct instantiation *self) {
  for (size_t i = self->files.count; i--;) {
    const struct function_file *file = &self->files.items[i];
    if (file->expansion == EP_NONE || !file->region_count)
      continue;
    struct region *name = &self->regions.items[file->expansion];
    const struct region *first = &self->regions.items[file->first_region];
    name->outcomes.counts[WHEN_TRUE] = count_of(first);
    name->tests = first->tests;
  }
}

uint64_t key_of(const struct instantiation *self) {
  uint64_t hash = self->name_hash;
  for (size_t i = 0; i < self->files.count; ++i)
    hash = ep_hash(hash, (uint64_t)self->files.items[i].source->number << 32 |
                             self->files.items[i].region_count);
  for (size_t i = 0; i < self->regions.count; ++i) {
    const struct region *it = &self->regions.items[i];
    hash = ep_hash(hash_range(hash, it->range),
                   (uint64_t)it->expanded_file << 32 | it->kind);
  }
  for (size_t i = 0; i < self->decisions.count; ++i)
    hash = ep_hash(hash, self->decisions.items[i].logic);
  return hash;
}

const char *evaluate_instantiation(struct instantiation *self,
                                   const struct ep_mapping *mapping,
                                   struct function_evidence evidence) {
  const struct function_counts *counts = evidence.counts;
  if (counts && lacks_counters(mapping, counts))
    return "it uses a counter that the profile lacks";
  for (size_t i = 0; i < self->files.count; ++i)
    self->files.items[i].expansion = EP_NONE;

  struct ep_evaluation evaluation;
  ep_evaluate(mapping, counts ? counts->counters : NULL,
              counts ? counts->counter_count : 0, &evaluation);
  self->regions.items =
      allocate(mapping->regions.count * sizeof *self->regions.items);
  const char *fault = NULL;
  self->is_unused = true;
  for (size_t i = 0; !fault && i < mapping->regions.count; ++i) {
    fault = add_region(self, &mapping->regions.items[i], &evaluation);
    self->is_unused &= mapping->regions.items[i].count.kind == EP_ZERO;
  }
  ep_free_evaluation(&evaluation);
  if (fault)
    return fault;
  if (!self->files.count || !self->files.items->region_count)
    return "a function has no region";

  if (evidence.has_hits)
    forget_counts(self);
  if (counts && counts->runs.count)
    find_tests(self, mapping, counts);
  count_expansions(self);
  fault = find_decisions(self, mapping, evidence);
  self->key = key_of(self);
  return fault;
}

bool has_wanted_text(const struct instantiation *function) {
  for (size_t i = 0; i < function->files.count; ++i)
    if (function->files.items[i].source->is_wanted)
      return true;
  return false;
}

static bool is_alike(const struct instantiation *a,
                     const struct instantiation *b) {
  return a->key == b->key && a->regions.count == b->regions.count &&
         a->decisions.count == b->decisions.count;
}

void add_outcomes(struct outcomes *sum, const struct outcomes *more) {
  for (int side = WHEN_TRUE; side <= WHEN_FALSE; ++side) {
    add_count(&sum->counts[side], more->counts[side]);
    sum->is_possible[side] |= more->is_possible[side];
  }
}

static void absorb_instantiation(struct instantiation *self,
                                 struct instantiation *other) {
  self->is_unused &= other->is_unused;
  for (size_t i = 0; i < self->regions.count; ++i) {
    add_outcomes(&self->regions.items[i].outcomes,
                 &other->regions.items[i].outcomes);
    add_tests(&self->regions.items[i].tests, other->regions.items[i].tests);
  }
  for (size_t i = 0; i < self->decisions.count; ++i)
    add_decision(&self->decisions.items[i], &other->decisions.items[i]);
  free_instantiation(other);
}

void absorb_all(instantiations *all, struct table *by_key,
                instantiations more) {
  for (size_t i = 0; i < more.count; ++i) {
    size_t index = index_for(by_key, more.items[i]->key, all->count);
    if (index < all->count && is_alike(all->items[index], more.items[i]))
      absorb_instantiation(all->items[index], more.items[i]);
    else
      EP_APPEND(*all, more.items[i]);
  }
  free(more.items);
}

void free_instantiation(struct instantiation *self) {
  for (size_t i = 0; i < self->decisions.count; ++i)
    free_decision(&self->decisions.items[i]);
  free(self->decisions.items);
  free(self->regions.items);
  free(self->files.items);
  free(self->name);
  free(self);
}

uint32_t last_line_of(const struct instantiation *self) {
  uint32_t last = 0;
  for (uint32_t i = 0; i < self->files.items->region_count; ++i)
    last = MAX(last, self->regions.items[i].range.end.line);
  return last;
}

struct range extent_of(const struct instantiation *self, uint32_t file) {
  const struct function_file *it = &self->files.items[file];
  const struct region *regions = &self->regions.items[it->first_region];
  struct range extent = regions->range;
  for (uint32_t i = 1; i < it->region_count; ++i) {
    if (is_mark(self, &regions[i]))
      continue;
    if (ep_is_before(regions[i].range.start, extent.start))
      extent.start = regions[i].range.start;
    if (ep_is_before(extent.end, regions[i].range.end))
      extent.end = regions[i].range.end;
  }
  return extent;
}
