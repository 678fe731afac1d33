#include "renumber.h"

#include "base/base.h"

/// A signature stands for a set of counts, as the sum of a hash for each.
struct signatures {
  uint64_t *of_counters, *of_expressions;
  size_t counter_count;
  uint64_t of_the_rest;
};

static uint64_t *signature_of(struct signatures *self, struct ep_count count) {
  if (ep_is_expression(count))
    return &self->of_expressions[count.index];
  return count.kind == EP_COUNTER && count.index < self->counter_count
             ? &self->of_counters[count.index]
             : &self->of_the_rest;
}

static struct signatures sign(const struct ep_mapping *mapping,
                              const struct ep_call_sites *calls,
                              size_t counter_count, size_t first_sum) {
  struct signatures self = {
      ep_allocate(counter_count, sizeof(uint64_t)),
      ep_allocate(mapping->expressions.count, sizeof(uint64_t)), counter_count,
      0};
  uint64_t hash = 0;
  for (size_t i = 0; i < mapping->regions.count; ++i) {
    const struct ep_region *region = &mapping->regions.items[i];
    if (region->count.kind == EP_ZERO && region->false_count.kind == EP_ZERO)
      continue;
    *signature_of(&self, region->count) += hash = ep_hash(hash, 1);
    *signature_of(&self, region->false_count) += hash = ep_hash(hash, 2);
  }
  for (size_t i = 0; i < calls->list.count; ++i) {
    *signature_of(&self, calls->list.items[i].begun) += hash = ep_hash(hash, 1);
    *signature_of(&self, calls->list.items[i].finished) += hash =
        ep_hash(hash, 2);
  }
  *signature_of(&self, calls->caught) += ep_hash(hash, 1);
  // A sum comes after its operands.
  for (size_t i = mapping->expressions.count; i-- > first_sum;) {
    struct ep_expression sum = mapping->expressions.items[i];
    *signature_of(&self, sum.left) += self.of_expressions[i];
    *signature_of(&self, sum.right) += self.of_expressions[i];
  }
  return self;
}

struct entry {
  uint64_t signature;
  uint32_t stretch;
};

static int compare_entries(const void *left, const void *right) {
  const struct entry *a = left, *b = right;
  return a->signature != b->signature ? EP_COMPARE(a->signature, b->signature)
                                      : EP_COMPARE(a->stretch, b->stretch);
}

/// What each provisional counter and each sum turns into.
struct replacements {
  uint32_t first_new;
  size_t first_sum, kept;
  struct ep_count *of_counters, *of_sums;
};

static struct ep_count replace(const struct replacements *self,
                               struct ep_count count) {
  if (ep_is_expression(count))
    return count.index < self->first_sum ? count : self->of_sums[count.index];
  return count.kind == EP_COUNTER && count.index >= self->first_new
             ? self->of_counters[count.index - self->first_new]
             : count;
}

static void rewrite(struct ep_mapping *mapping, struct ep_call_sites *calls,
                    struct replacements *self,
                    const struct signatures *signatures) {
  struct ep_expression *expressions = mapping->expressions.items;
  // Clang's are needed only by branches that stay derived.
  for (size_t i = 0; i < self->first_sum; ++i)
    if (signatures->of_expressions[i])
      self->kept = self->first_sum;
  for (size_t i = self->first_sum; i < mapping->expressions.count; ++i) {
    if (!signatures->of_expressions[i])
      continue;
    struct ep_expression sum = {replace(self, expressions[i].left),
                                replace(self, expressions[i].right)};
    if (sum.left.kind == EP_ZERO || sum.right.kind == EP_ZERO) {
      self->of_sums[i] = sum.left.kind == EP_ZERO ? sum.right : sum.left;
    } else {
      self->of_sums[i] = (struct ep_count){EP_ADD, (uint32_t)self->kept};
      expressions[self->kept++] = sum;
    }
  }
  mapping->expressions.count = self->kept;
  for (size_t i = 0; i < mapping->regions.count; ++i) {
    struct ep_region *region = &mapping->regions.items[i];
    region->count = replace(self, region->count);
    region->false_count = replace(self, region->false_count);
  }
  for (size_t i = 0; i < calls->list.count; ++i) {
    struct ep_call_site *site = &calls->list.items[i];
    site->begun = replace(self, site->begun);
    site->finished = replace(self, site->finished);
  }
  calls->caught = replace(self, calls->caught);
}

struct ep_numbers ep_renumber(const struct ep_graph *graph,
                              struct ep_mapping *mapping,
                              struct ep_call_sites *calls, size_t first_sum,
                              uint64_t clang_hash) {
  uint32_t first_new = graph->counter_count;
  size_t provisional = graph->stretches.count;
  struct signatures signatures =
      sign(mapping, calls, first_new + provisional, first_sum);
  EP_LIST(struct entry) needed = {0};
  for (uint32_t i = 0; i < provisional; ++i)
    if (signatures.of_counters[first_new + i])
      EP_APPEND(needed,
                (struct entry){signatures.of_counters[first_new + i], i});
  EP_SORT(needed, compare_entries);

  struct ep_numbers numbers = {ep_nones(provisional), first_new, clang_hash};
  for (uint32_t i = 0; i < first_new; ++i)
    numbers.hash = ep_hash(numbers.hash, signatures.of_counters[i]);
  struct replacements replacements = {
      first_new, first_sum, 0,
      ep_allocate(provisional, sizeof(struct ep_count)),
      ep_allocate(mapping->expressions.count, sizeof(struct ep_count))};
  for (size_t i = 0; i < needed.count; ++i) {
    struct entry entry = needed.items[i];
    // Of those that share a counter, one stands for all and the rest become 0.
    if (!i || entry.signature != needed.items[i - 1].signature) {
      replacements.of_counters[entry.stretch] =
          (struct ep_count){EP_COUNTER, numbers.counter_count++};
      numbers.hash = ep_hash(numbers.hash, entry.signature);
    }
    numbers.of_stretches[entry.stretch] = numbers.counter_count - 1;
  }
  rewrite(mapping, calls, &replacements, &signatures);

  free(needed.items);
  free(replacements.of_counters);
  free(replacements.of_sums);
  free(signatures.of_counters);
  free(signatures.of_expressions);
  return numbers;
}
