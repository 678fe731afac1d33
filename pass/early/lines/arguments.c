#include "arguments.h"

#include "statements.h"

/// The counters of the code in one argument.
struct group {
  uint32_t lowest, highest;
  uint64_t count; ///< Of the code around it, in the simulation.
  struct ep_position use;
};

struct placer {
  const struct ep_function *function;
  ep_anchor_list *anchors;
  struct ep_position *counter_positions;
  uint32_t *highest_counters; ///< That each expression has.
  bool *is_of_code;           ///< For each counter: see find_kinds.
};

static uint32_t highest_counter(const struct placer *self,
                                struct ep_count count) {
  return ep_is_expression(count) ? self->highest_counters[count.index]
         : count.index < self->function->graph->counter_count ? count.index
                                                              : 0;
}

/// The right operand of `&&` or `||` has a second counter, for its branch
/// alone. All others stand for one token each.
static void find_kinds(const struct placer *self) {
  const struct ep_mapping *mapping = self->function->mapping;
  // Clang writes an expression before its operands.
  for (size_t i = mapping->expressions.count; i--;) {
    uint32_t left = highest_counter(self, mapping->expressions.items[i].left);
    uint32_t right = highest_counter(self, mapping->expressions.items[i].right);
    self->highest_counters[i] = left > right ? left : right;
  }
  memset(self->is_of_code, true, self->function->graph->counter_count);
  for (size_t i = 0; i < mapping->regions.count; ++i) {
    const struct ep_region *it = &mapping->regions.items[i];
    bool is_and = it->count.kind == EP_COUNTER;
    struct ep_count own = is_and ? it->count : it->false_count,
                    rest = is_and ? it->false_count : it->count;
    if (ep_is_branch(it) && own.kind == EP_COUNTER &&
        rest.kind == EP_SUBTRACT &&
        ep_is_same_count(mapping->expressions.items[rest.index].left,
                         (struct ep_count){EP_COUNTER, own.index - 1}))
      self->is_of_code[highest_counter(self, own)] = false;
  }
  for (size_t i = 0; i < mapping->regions.count; ++i)
    if (mapping->regions.items[i].kind == EP_CODE)
      self->is_of_code[highest_counter(self, mapping->regions.items[i].count)] =
          true;
}

/// Of the `candidates`, exactly one must have as many tokens as there are
/// counters. Only a single candidate may have fewer, for want of those in
/// macros.
static bool place(const struct placer *self, struct group group,
                  bool is_lambda) {
  const struct ep_function *function = self->function;
  ep_counter_list counters = {0};
  for (uint32_t i = group.lowest; i <= group.highest; ++i)
    if (self->is_of_code[i])
      EP_APPEND(counters, i);
  struct ep_invocation invocation =
      ep_read_invocation(function->locator.text, group.use);
  ep_token_spans candidates =
      is_lambda ? ep_find_lambdas(&invocation) : ep_find_arguments(&invocation);
  size_t matches = 0, match = 0;
  for (size_t i = 0; i < candidates.count; ++i) {
    struct ep_tally tally = ep_tally_tokens(&invocation, candidates.items[i]);
    if (tally.counters == counters.count ||
        (candidates.count == 1 && tally.macros &&
         tally.counters < counters.count)) {
      ++matches;
      match = i;
    }
  }
  if (matches == 1)
    ep_place_statements(&invocation, candidates.items[match],
                        (struct ep_placement){function, counters, group.count,
                                              self->anchors,
                                              self->counter_positions});
  free(candidates.items);
  free(invocation.tokens.items);
  free(counters.items);
  return matches == 1;
}

/// Looks at the items from `*next` on that start at the same place.
static void place_block(const struct placer *self, size_t *next,
                        bool *is_seen) {
  const ep_region_order *region_order = &self->function->region_order;
  const struct ep_region *regions = self->function->mapping->regions.items;
  struct ep_ordered_region first = region_order->items[*next];

  bool is_in_macro = first.use != EP_NONE && first.parent != EP_NONE;
  uint32_t outer =
      is_in_macro ? highest_counter(self, regions[first.parent].count) : 0;
  struct group group = {.lowest = EP_NONE};
  size_t start = *next;
  for (; *next < region_order->count; ++*next) {
    const struct ep_region *it = &regions[region_order->items[*next].region];
    uint32_t counter = highest_counter(self, it->count);
    if (it->file != regions[first.region].file ||
        ep_compare_positions(it->start, regions[first.region].start))
      break;
    if (it->kind != EP_CODE || counter <= outer || is_seen[counter])
      continue;
    is_seen[counter] = it->count.kind == EP_COUNTER;
    group.lowest = counter < group.lowest ? counter : group.lowest;
    group.highest = counter > group.highest ? counter : group.highest;
  }
  if (!is_in_macro || group.lowest == EP_NONE || *next - start < 3)
    return;
  group.count = ep_simulated(self->function, regions[first.parent].count);
  group.use = regions[first.use].start;
  place(self, group, false);
}

static bool is_lambda_in_argument(const struct ep_function *function) {
  const struct ep_mapping *mapping = function->mapping;
  const struct ep_region *last =
      &mapping->regions.items[mapping->regions.count - 1];
  for (size_t i = last->file; i < mapping->regions.count; ++i)
    if (!ep_have_same_text(&mapping->regions.items[i], last))
      return false;
  return function->locator.is_in_macro && function->anchors.all.count;
}

bool ep_place_arguments(const struct ep_function *function,
                        ep_anchor_list *anchors,
                        struct ep_position *counter_positions) {
  uint32_t counter_count = function->graph->counter_count;
  if (!function->locator.text)
    return false;
  struct placer self = {
      function, anchors, counter_positions,
      ep_allocate(function->mapping->expressions.count, sizeof(uint32_t)),
      ep_allocate(counter_count, sizeof(bool))};
  find_kinds(&self);
  bool *is_seen = ep_allocate(counter_count, sizeof(bool)), is_whole = false;
  if (is_lambda_in_argument(function))
    is_whole =
        place(&self,
              (struct group){1, counter_count - 1,
                             function->simulation.of_stretches[function->entry],
                             function->anchors.all.items->place.position},
              true);
  else
    for (size_t next = 0; next < function->region_order.count;)
      place_block(&self, &next, is_seen);
  free(is_seen);
  free(self.highest_counters);
  free(self.is_of_code);
  return is_whole;
}
