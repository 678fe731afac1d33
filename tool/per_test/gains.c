#include "gains.h"

#include "profile/contents.h"
#include "profile/lanes.h"

#include <stdlib.h>

enum { COUNTS_IN_BLOCK = 32 };

static int by_first_counter(const void *left, const void *right) {
  return EP_COMPARE(((const struct laid_function *)left)->first,
                    ((const struct laid_function *)right)->first);
}

struct lane_layout read_layout(struct reader *reader,
                               const struct ep_profile *profile) {
  struct lane_layout self = {0};
  size_t unit = ep_counter_size(profile->header.version);
  uint64_t count = profile->header.num_records / count_lanes(reader, profile);
  for (uint64_t i = 0; i < count; ++i) {
    const uint8_t *record = peek_record(reader, profile, i);
    struct ep_range range;
    if (ep_record_counters(format_of(profile), &profile->header, record, i,
                           &range))
      EP_APPEND(self.functions,
                (struct laid_function){
                    range.offset / unit, (uint32_t)(range.size / unit),
                    .hashes = {ep_load64(record + EP_RECORD_NAME),
                               ep_load64(record + EP_RECORD_HASH)}});
  }
  SORT_IF_NEEDED(self.functions, by_first_counter);
  for (size_t i = 0; i < self.functions.count; ++i)
    self.counter_count =
        MAX(self.counter_count,
            self.functions.items[i].first + self.functions.items[i].count);
  return self;
}

void free_lane_memory(struct lane_memory *memory) {
  free(memory->counts);
  free(memory->sums);
}

/// Packs the gains of functions, which must come in order.
struct packer {
  struct lane_layout *layout;
  GString *new_functions, *groups, *group;
  size_t empty_size; ///< Of the first two.
  size_t last; ///< The index of the latest function, or where its group starts.
  size_t next; ///< The first function that has not been passed.
  EP_LIST(uint64_t) gains; ///< Of the function at hand.
};

static struct packer start_packing(struct lane_layout *layout) {
  struct packer self = {layout, g_string_new(""), g_string_new(""),
                        .group = g_string_new("")};
  pack_number(self.new_functions, layout->number);
  pack_number(self.groups, layout->number);
  self.empty_size = self.groups->len;
  return self;
}

/// Moves on to the function that has a counter. Returns null if there is none,
/// or if it has been passed.
static struct laid_function *find_function(struct packer *self,
                                           uint64_t counter) {
  struct laid_function *items = self->layout->functions.items;
  size_t low = self->next, high = self->layout->functions.count;
  for (size_t step = 1; low + step < high; low += step, step *= 2)
    if (items[low + step].first > counter) {
      high = low + step;
      break;
    }
  size_t after =
      low + ep_lower_bound(&(struct laid_function){.first = counter + 1},
                           items + low, high - low, sizeof *items,
                           by_first_counter);
  if (after == self->next)
    return NULL;
  self->next = after;
  self->gains.count = 0;
  return &items[after - 1];
}

static void close_group(struct packer *self) {
  if (!self->group->len)
    return;
  pack_number(self->groups, self->last / FUNCTIONS_IN_GROUP);
  pack_bytes(self->groups, self->group->str, self->group->len);
  g_string_truncate(self->group, 0);
}

static void pack_function(struct packer *self, struct laid_function *function) {
  while (self->gains.count && !self->gains.items[self->gains.count - 1])
    --self->gains.count;
  if (!self->gains.count)
    return;
  size_t index = (size_t)(function - self->layout->functions.items);
  if (!function->is_logged) {
    function->is_logged = true;
    pack_number(self->new_functions, index);
    g_string_append_len(self->new_functions, (const char *)&function->hashes,
                        sizeof function->hashes);
  }
  if (index / FUNCTIONS_IN_GROUP != self->last / FUNCTIONS_IN_GROUP) {
    close_group(self);
    self->last = index - index % FUNCTIONS_IN_GROUP;
  }
  pack_number(self->group, index - self->last);
  pack_number(self->group, self->gains.count);
  for (size_t i = 0; i < self->gains.count; ++i)
    pack_number(self->group, self->gains.items[i]);
  self->last = index;
}

static void finish_packing(struct packer *self, GString *log) {
  close_group(self);
  if (self->new_functions->len > self->empty_size)
    pack_log_record(log, LOG_FUNCTIONS, self->new_functions);
  if (self->groups->len > self->empty_size)
    pack_log_record(log, LOG_GAINS, self->groups);
  g_string_free(self->new_functions, true);
  g_string_free(self->groups, true);
  g_string_free(self->group, true);
  free(self->gains.items);
}

/// A count falls only when the program drops it, as by a reset.
static void take_function(struct packer *self, struct laid_function *function,
                          const uint64_t *counters, uint64_t *known) {
  for (uint64_t i = function->first; i < function->first + function->count;
       ++i) {
    uint64_t now = __atomic_load_n(&counters[i], __ATOMIC_RELAXED);
    EP_APPEND(self->gains, now - MIN(now, known[i]));
    known[i] = now;
  }
  pack_function(self, function);
}

static inline uint64_t sum_of(const uint64_t *counts, size_t count) {
  uint64_t sum = 0;
  for (size_t i = 0; i < count; ++i)
    sum += counts[i];
  return sum;
}

/// Counts only rise, so a block is as it was if its sum is. That spares reading
/// the copy, which would take as long again.
void take_counts(GString *log, struct lane_layout *layout,
                 const uint64_t *counters, struct lane_memory *memory) {
  size_t count = layout->counter_count;
  if (!memory->counts)
    *memory = (struct lane_memory){
        ep_allocate(count, sizeof(uint64_t)),
        ep_allocate(count / COUNTS_IN_BLOCK + 1, sizeof(uint64_t))};
  struct packer packer = start_packing(layout);
  for (size_t first = 0; first < count; first += COUNTS_IN_BLOCK) {
    size_t size = MIN(COUNTS_IN_BLOCK, count - first);
    uint64_t *sum = &memory->sums[first / COUNTS_IN_BLOCK];
    if (size == COUNTS_IN_BLOCK &&
        *sum == sum_of(counters + first, COUNTS_IN_BLOCK))
      continue;
    for (size_t i = first; i < first + size; ++i) {
      struct laid_function *function =
          counters[i] != memory->counts[i] ? find_function(&packer, i) : NULL;
      if (function)
        take_function(&packer, function, counters, memory->counts);
    }
    *sum = sum_of(memory->counts + first, size);
  }
  finish_packing(&packer, log);
}

void take_hits(GString *log, struct lane_layout *layout, uint8_t *counters,
               hit_list *hits) {
  struct packer packer = start_packing(layout);
  const uint8_t *end = counters + layout->counter_count;
  for (const uint8_t *at = counters;
       at < end && (at = memchr(at, 0, (size_t)(end - at))); ++at) {
    struct laid_function *it =
        find_function(&packer, (uint64_t)(at - counters));
    if (!it)
      continue;
    for (uint64_t i = it->first; i < it->first + it->count; ++i) {
      if (!EP_APPEND(packer.gains,
                     !__atomic_load_n(&counters[i], __ATOMIC_RELAXED)))
        continue;
      layout->kept_hits[i] = 0;
      EP_APPEND(*hits, &counters[i]);
    }
    pack_function(&packer, it);
  }
  finish_packing(&packer, log);
}
