// Finds an item of a list by a 64-bit hash. The hash stands for the item, as
// the hash of a function's name does throughout LLVM's formats.

#ifndef EVERPROF_SUPPORT_INDEX_TABLE_H
#define EVERPROF_SUPPORT_INDEX_TABLE_H

#include "table.h"

#include <stddef.h>

/// It starts as zeros.
struct table {
  struct ep_table indexes;
};

#define NOT_FOUND SIZE_MAX

static inline size_t find_index(struct table table, uint64_t hash) {
  uint32_t index = ep_look_up(&table.indexes, hash);
  return index == EP_NONE ? NOT_FOUND : index;
}

/// The index that the table has for `hash`. If it has none, that becomes
/// `next`, and the caller should append the item.
static inline size_t index_for(struct table *table, uint64_t hash,
                               size_t next) {
  return ep_intern(&table->indexes, hash, (uint32_t)next);
}

/// For a table that is only a set of hashes. Returns whether this one is new.
static inline bool add_hash(struct table *set, uint64_t hash) {
  return ep_add_key(&set->indexes, hash);
}

/// Leaves it empty.
static inline void free_table(struct table *table) {
  free(table->indexes.slots);
  *table = (struct table){0};
}

#endif
