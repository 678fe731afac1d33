// A hash table from 64-bit keys to indexes.

#ifndef EVERPROF_COMMON_TABLE_H
#define EVERPROF_COMMON_TABLE_H

#include "list.h"

/// It starts as zeros, and `slots` is the caller's to free.
struct ep_table {
  struct ep_table_slot {
    uint64_t key;
    uint32_t index_plus_1; ///< 0 if the slot is free.
  } *slots;
  size_t count, capacity;
};

static inline uint64_t ep_pair(uint32_t high, uint32_t low) {
  return (uint64_t)high << 32 | low;
}

static inline struct ep_table_slot *ep_slot_for(const struct ep_table *table,
                                                uint64_t key) {
  uint64_t mixed = (key ^ key >> 29) * UINT64_C(0x9e3779b97f4a7c15);
  for (size_t i = mixed >> 32;; ++i) {
    struct ep_table_slot *slot = &table->slots[i & (table->capacity - 1)];
    if (!slot->index_plus_1 || slot->key == key)
      return slot;
  }
}

/// Returns the index that `key` has, or EP_NONE.
static inline uint32_t ep_look_up(const struct ep_table *table, uint64_t key) {
  return table->count ? ep_slot_for(table, key)->index_plus_1 - 1 : EP_NONE;
}

/// Returns the index that `key` has. If it has none, it is given `index`.
static inline uint32_t ep_intern(struct ep_table *table, uint64_t key,
                                 uint32_t index) {
  if (2 * table->count >= table->capacity) {
    struct ep_table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 16;
    table->slots = ep_allocate(table->capacity, sizeof *table->slots);
    for (size_t i = 0; i < old.capacity; ++i)
      if (old.slots[i].index_plus_1)
        *ep_slot_for(table, old.slots[i].key) = old.slots[i];
    free(old.slots);
  }
  struct ep_table_slot *slot = ep_slot_for(table, key);
  if (!slot->index_plus_1) {
    *slot = (struct ep_table_slot){key, index + 1};
    ++table->count;
  }
  return slot->index_plus_1 - 1;
}

/// For a table that is only a set of keys. Returns whether `key` is new.
static inline bool ep_add_key(struct ep_table *set, uint64_t key) {
  size_t count = set->count;
  ep_intern(set, key, 0);
  return set->count > count;
}

#endif
