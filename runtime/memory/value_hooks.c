#include "value_hooks.h"

#include "../profile/targets.h"
#include "../profile/values.h"
#include "thread_table.h"

static struct {
  uint8_t *values; ///< The value blocks to count in; null until they exist.
  unsigned call_slots;
  /// Added to a thread's bias, this gives the value blocks of its lane.
  uintptr_t unbiased_values;
  struct ep_targets targets;
  struct ep_span site_offsets;
} hooks;

/// Code can run before the module is loaded: from an ifunc resolver, or from
/// another module's constructor. Calling libc may not be possible yet, so the
/// values wait here.
static struct early_value {
  uint8_t *record;
  uint64_t value, count;
  uint32_t site;
} early_values[256] EP_BULKY;
static size_t num_early_values;

static __attribute__((cold, noinline)) void
count_early(uint64_t value, uint8_t *record, uint32_t site, uint64_t count) {
  struct early_value early = {record, value, count, site};
  size_t known = ep_min(__atomic_load_n(&num_early_values, __ATOMIC_RELAXED),
                        EP_LENGTH(early_values));
  for (struct early_value *it = early_values; it < early_values + known; ++it)
    if (it->record == early.record && it->site == early.site &&
        it->value == early.value) {
      __atomic_fetch_add(&it->count, early.count, __ATOMIC_RELAXED);
      return;
    }
  size_t next = __atomic_fetch_add(&num_early_values, 1, __ATOMIC_RELAXED);
  if (next < EP_LENGTH(early_values))
    early_values[next] = early;
}

/// The value blocks that this thread counts in, or null. Sets `alone` unless
/// another thread may be counting there too.
static inline uint8_t *find_values(bool *alone) {
  uint8_t *values = __atomic_load_n(&hooks.values, __ATOMIC_ACQUIRE);
  *alone = !ep_os_has_threads();
  if (!values || !ep_has_thread_table())
    return values;
  const struct ep_thread_entry *entry = ep_thread_entry(ep_thread_id());
  if (!entry || entry->half_bias & EP_SHARED_LANE)
    return values;
  *alone = true;
  return (uint8_t *)(hooks.unbiased_values + 2 * entry->half_bias);
}

/// A record's value pointer leads to a list for each site, as with stock: see
/// value_lists.h. Before those, backwards, lie the offsets of the sites' slots.
static inline struct ep_slot *find_site(uint8_t *values, const uint8_t *record,
                                        uint32_t site) {
  const size_t *offsets = (size_t *)ep_load64(record + EP_RECORD.values);
  return (struct ep_slot *)(values + offsets[-1 - (ptrdiff_t)site]);
}

static inline void add_to_slot(struct ep_slot *slot, uint64_t count,
                               bool alone) {
#ifdef __x86_64__
  // No signal handler can come between the halves of one instruction.
  if (alone) {
    __asm__("addq %1, %0" : "+m"(slot->count) : "er"(count));
    return;
  }
#endif
  (void)alone;
  __atomic_fetch_add(&slot->count, count, __ATOMIC_RELAXED);
}

static inline __attribute__((always_inline)) void
count_value(uint64_t value, uint8_t *record, uint32_t site, uint64_t count,
            bool is_size) {
  bool alone;
  uint8_t *values = find_values(&alone);
  if (__builtin_expect(!values, 0)) {
    count_early(value, record, site, count);
    return;
  }
  struct ep_slot *slots = find_site(values, record, site);
  if (is_size) {
    add_to_slot(&slots[ep_memop_bucket(value)], count, alone);
    return;
  }
  uint64_t key = ep_target_key(hooks.targets, value);
  unsigned num_slots = hooks.call_slots;
  for (unsigned i = 0; i < num_slots; ++i)
    if (__atomic_load_n(&slots[i].value, __ATOMIC_RELAXED) == key) {
      add_to_slot(&slots[i], count, alone);
      return;
    }
  ep_site_add(slots, num_slots, key, count);
}

EP_HIDDEN void __llvm_profile_instrument_target(uint64_t value, void *record,
                                                uint32_t site) {
  count_value(value, record, site, 1, false);
}

EP_HIDDEN void __llvm_profile_instrument_memop(uint64_t size, void *record,
                                               uint32_t site) {
  count_value(size, record, site, 1, true);
}

EP_HIDDEN void __llvm_profile_instrument_target_value(uint64_t value,
                                                      void *record,
                                                      uint32_t site,
                                                      uint64_t count) {
  uint32_t calls = ep_record_sites(EP_RECORD, record, EP_CALL_TARGET);
  uint32_t sizes = ep_record_sites(EP_RECORD, record, EP_MEMOP_SIZE);
  if (count &&
      site < calls + sizes + ep_record_sites(EP_RECORD, record, EP_VTABLE))
    count_value(value, record, site, count, site - calls < sizes);
}

static size_t count_sites(const uint8_t *record) {
  size_t count = 0;
  for (unsigned kind = 0; kind < EP_VALUE_KINDS; ++kind)
    count += ep_record_sites(EP_RECORD, record, kind);
  return count;
}

/// Returns the number of words that find_site needs: two for each site. With
/// `words`, also fills them, and points each record to its part.
static size_t list_sites(const struct ep_image *image, size_t *words) {
  size_t count = 0, block = 0;
  for (size_t i = 0; i < image->num_records; ++i) {
    uint8_t *record = ep_image_record(image, i);
    size_t sites = count_sites(record);
    count += 2 * sites;
    if (!sites || !words)
      continue;
    size_t *offset = words + count - sites;
    ep_store64(record + EP_RECORD.values, (uintptr_t)offset);
    for (unsigned kind = 0; kind < EP_VALUE_KINDS; ++kind) {
      struct ep_site_run run = ep_site_run(image, record, kind);
      for (size_t site = 0; site < run.sites; ++site)
        *--offset = block + run.offset +
                    site * run.slots_per_site * sizeof(struct ep_slot);
    }
    block += ep_block_size(image, record);
  }
  return count;
}

static void count_in(const struct ep_image *image, uint8_t *counts) {
  __atomic_store_n(&hooks.values, counts + image->parts[EP_VALUES].offset,
                   __ATOMIC_RELEASE);
}

ep_error ep_value_hooks_start(const struct ep_image *image, uint8_t *counts) {
  if (!image->parts[EP_VALUES].size)
    return EP_OK;
  EP_TRY(ep_targets_build(&hooks.targets, image));
  hooks.site_offsets.size = list_sites(image, NULL) * sizeof(size_t);
  hooks.site_offsets.start = ep_os_allocate(hooks.site_offsets.size);
  if (!hooks.site_offsets.start)
    return EP_NO_MEMORY;
  list_sites(image, (size_t *)hooks.site_offsets.start);
  hooks.call_slots = image->call_slots;
  hooks.unbiased_values = (uintptr_t)image->sections.counters.start +
                          image->parts[EP_VALUES].offset;
  count_in(image, counts);

  for (size_t i = 0; i < ep_min(num_early_values, EP_LENGTH(early_values));
       ++i) {
    struct early_value early = early_values[i];
    if (early.record) // Else its thread is still writing it.
      __llvm_profile_instrument_target_value(early.value, early.record,
                                             early.site, early.count);
  }
  return EP_OK;
}

bool ep_value_hooks_lost_some(void) {
  return num_early_values > EP_LENGTH(early_values);
}

void ep_value_hooks_move(const struct ep_image *image, uint8_t *counts) {
  if (hooks.values)
    count_in(image, counts);
}

void ep_value_hooks_stop(void) {
  __atomic_store_n(&hooks.values, NULL, __ATOMIC_RELEASE);
  ep_targets_free(&hooks.targets);
  ep_os_free(hooks.site_offsets.start, hooks.site_offsets.size);
}
