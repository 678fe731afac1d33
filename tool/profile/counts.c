#include "counts.h"

#include "contents.h"

#include <stdlib.h>

static uint64_t key_of(uint64_t name_hash, uint64_t function_hash) {
  return ep_hash(ep_hash(0, name_hash), function_hash);
}

/// Extends an array with zeros, if it has fewer than `wanted` items.
static void *extend(void *items, uint32_t *count, uint32_t wanted,
                    size_t size) {
  if (wanted <= *count)
    return items;
  uint8_t *longer = ep_check_memory(reallocarray(items, wanted, size));
  memset(longer + *count * size, 0, (wanted - *count) * size);
  *count = wanted;
  return longer;
}

struct function_counts *counts_for(struct counts *counts, uint64_t name_hash,
                                   uint64_t function_hash,
                                   uint32_t counter_count,
                                   uint32_t bitmap_size) {
  size_t index = index_for(&counts->table, key_of(name_hash, function_hash),
                           counts->functions.count);
  if (index == counts->functions.count)
    EP_APPEND(counts->functions,
              (struct function_counts){.name_hash = name_hash,
                                       .function_hash = function_hash});
  struct function_counts *it = &counts->functions.items[index];
  it->counters = extend(it->counters, &it->counter_count, counter_count,
                        sizeof *it->counters);
  it->bitmap = extend(it->bitmap, &it->bitmap_size, bitmap_size, 1);
  return it;
}

const struct function_counts *find_counts(const struct counts *counts,
                                          uint64_t name_hash,
                                          uint64_t function_hash) {
  size_t index = find_index(counts->table, key_of(name_hash, function_hash));
  return index == NOT_FOUND ? NULL : &counts->functions.items[index];
}

bool has_run(const struct function_counts *function) {
  for (uint32_t i = 0; i < function->counter_count; ++i)
    if (function->counters[i])
      return true;
  return false;
}

static void add_record(struct function_counts *function, struct reader *reader,
                       const struct ep_profile *profile,
                       struct ep_range counters, struct ep_range bitmap) {
  size_t unit = ep_counter_size(profile->header.version);
  uint64_t start = profile->offset + profile->layout.counters + counters.offset;
  for (uint64_t i = 0; i < counters.size / unit; ++i) {
    const uint8_t *counter = peek(reader, start + i * unit, unit);
    if (unit == 1) // Such a counter is cleared when its code runs.
      function->counters[i] |= !*counter;
    else
      add_count(&function->counters[i], ep_load64(counter));
  }
  start = profile->offset + profile->layout.bitmap + bitmap.offset;
  for (uint64_t i = 0; i < bitmap.size; ++i)
    function->bitmap[i] |= *peek(reader, start + i, 1);
}

void add_record_counts(struct counts *counts, const struct module *module,
                       struct reader *reader, const struct ep_profile *profile,
                       struct ep_range records) {
  const struct ep_header *header = &profile->header;
  size_t unit = ep_counter_size(header->version);
  uint8_t *is_taken = allocate(header->num_counters / 8 + 1);
  for (uint64_t i = records.offset; i < records.offset + records.size; ++i) {
    const uint8_t *record = peek_record(reader, profile, i);
    struct ep_range counters, bitmap;
    // The file may have changed since it was checked.
    if (!ep_record_counters(format_of(profile), header, record, i, &counters) ||
        !ep_record_bitmap(format_of(profile), header, record, i, &bitmap))
      continue;
    uint64_t first = counters.offset / unit;
    bool is_repeat = is_taken[first / 8] >> first % 8 & 1;
    is_taken[first / 8] |= (uint8_t)(1 << first % 8);
    if (!is_function_wanted(module, ep_load64(record + EP_RECORD_NAME)))
      continue;
    struct function_counts *function =
        counts_for(counts, ep_load64(record + EP_RECORD_NAME),
                   ep_load64(record + EP_RECORD_HASH),
                   (uint32_t)(counters.size / unit), (uint32_t)bitmap.size);
    if (!is_repeat)
      add_record(function, reader, profile, counters, bitmap);
  }
  free(is_taken);
}

void absorb_counts(struct counts *counts, struct counts *more) {
  if (!counts->functions.count) {
    *counts = *more;
    *more = (struct counts){0};
  }
  for (size_t i = 0; i < more->functions.count; ++i) {
    const struct function_counts *from = &more->functions.items[i];
    struct function_counts *to =
        counts_for(counts, from->name_hash, from->function_hash,
                   from->counter_count, from->bitmap_size);
    for (uint32_t j = 0; j < from->counter_count; ++j)
      add_count(&to->counters[j], from->counters[j]);
    for (uint32_t j = 0; j < from->bitmap_size; ++j)
      to->bitmap[j] |= from->bitmap[j];
    for (size_t j = 0; j < from->runs.count; ++j)
      EP_APPEND(to->runs, from->runs.items[j]);
  }
  free_counts(more);
}

void free_counts(struct counts *counts) {
  for (size_t i = 0; i < counts->functions.count; ++i) {
    free(counts->functions.items[i].counters);
    free(counts->functions.items[i].bitmap);
    free(counts->functions.items[i].runs.items);
  }
  free(counts->functions.items);
  free_table(&counts->table);
  *counts = (struct counts){0};
}
