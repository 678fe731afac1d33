#include "values.h"

// Races here can misplace single counts at a site that is full, where counts
// are estimates anyway. They cannot spoil the block.

static void evict(struct ep_slot *slot, uint64_t key, uint64_t count) {
  uint64_t old = __atomic_load_n(&slot->count, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(&slot->count, &old,
                                      old > count ? old - count : 0, true,
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    ;
  if (old > count)
    return;
  // In this order, a kill never leaves one target with another's count.
  __atomic_store_n(&slot->value, key, __ATOMIC_RELEASE);
  __atomic_fetch_add(&slot->count, count, __ATOMIC_RELEASE);
}

void ep_site_add(struct ep_slot *site, unsigned slots, uint64_t key,
                 uint64_t count) {
  struct ep_slot *least = site;
  for (struct ep_slot *slot = site; slot < site + slots; ++slot) {
    uint64_t value = __atomic_load_n(&slot->value, __ATOMIC_RELAXED);
    if (!value &&
        __atomic_compare_exchange_n(&slot->value, &value, key, false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      value = key;
    if (value == key) {
      __atomic_fetch_add(&slot->count, count, __ATOMIC_RELAXED);
      return;
    }
    if (__atomic_load_n(&slot->count, __ATOMIC_RELAXED) <
        __atomic_load_n(&least->count, __ATOMIC_RELAXED))
      least = slot;
  }
  evict(least, key, count);
}
