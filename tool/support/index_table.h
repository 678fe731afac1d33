// Finds an item of a list by a 64-bit hash. The hash stands for the item, as
// the hash of a function's name does throughout LLVM's formats.

#ifndef EVERPROF_SUPPORT_INDEX_TABLE_H
#define EVERPROF_SUPPORT_INDEX_TABLE_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// It starts as zeros.
struct table {
  GHashTable *indexes;
};

#define NOT_FOUND SIZE_MAX

static inline size_t find_index(struct table table, uint64_t hash) {
  return table.indexes ? GPOINTER_TO_SIZE(g_hash_table_lookup(
                             table.indexes, GSIZE_TO_POINTER(hash))) -
                             1
                       : NOT_FOUND;
}

/// The index that the table has for `hash`. If it has none, that becomes
/// `next`, and the caller should append the item.
static inline size_t index_for(struct table *table, uint64_t hash,
                               size_t next) {
  size_t index = find_index(*table, hash);
  if (index != NOT_FOUND)
    return index;
  if (!table->indexes)
    table->indexes = g_hash_table_new(NULL, NULL);
  g_hash_table_insert(table->indexes, GSIZE_TO_POINTER(hash),
                      GSIZE_TO_POINTER(next + 1));
  return next;
}

/// For a table that is only a set of hashes. Returns whether this one is new.
static inline bool add_hash(struct table *set, uint64_t hash) {
  bool is_new = find_index(*set, hash) == NOT_FOUND;
  index_for(set, hash, 0);
  return is_new;
}

/// Leaves it empty.
static inline void free_table(struct table *table) {
  g_clear_pointer(&table->indexes, g_hash_table_destroy);
}

#endif
