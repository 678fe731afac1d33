// What a thread needs to find its lane: a flag for as long as it is the only
// one, and then a table.
//
// A thread's entry is in the slot of its ID or, after a collision, in one of
// the next few, which only the runtime looks at. An entry is written only by
// its own thread, or once that thread is dead. Nothing here needs a lock.

#ifndef EVERPROF_THREAD_TABLE_H
#define EVERPROF_THREAD_TABLE_H

#include "../abi.h"
#include "../os/os.h"

enum { EP_THREAD_SLOTS = 4096, EP_THREAD_PROBES = 8 };

struct ep_thread_entry {
  uint32_t id;
  uint64_t half_bias; ///< See abi.h.
};

/// hooks/quick_find.c has the layout of both structures too.
struct ep_threads {
  /// Where libc keeps a thread's ID, counted from the thread pointer. It is 0
  /// until the table is in use.
  intptr_t id_offset;
  struct ep_thread_entry *entries;
  /// If this leads to a byte that is set, the process has one thread. That
  /// needs neither a lane of its own nor atomic updates.
  const char *is_alone;
  uint64_t module_half_bias;
};

#define EP_THREADS __everprof_threads
extern EP_HIDDEN struct ep_threads EP_THREADS;

static inline uint64_t ep_half_bias(intptr_t bias) {
  return (uint64_t)bias >> 1;
}

/// Puts the table to use.
EP_PRIVATE void ep_thread_table_start(intptr_t id_offset);

static inline bool ep_has_thread_table(void) {
  return __atomic_load_n(&EP_THREADS.id_offset, __ATOMIC_ACQUIRE);
}

/// The calling thread's ID, once the table is in use.
static inline uint32_t ep_thread_id(void) {
  return ep_os_thread_word(EP_THREADS.id_offset);
}

/// Null if the thread has none.
static inline const struct ep_thread_entry *ep_thread_entry(uint32_t id) {
  for (uint32_t i = 0; i < EP_THREAD_PROBES; ++i) {
    const struct ep_thread_entry *entry =
        &EP_THREADS.entries[(id + i) % EP_THREAD_SLOTS];
    if (__atomic_load_n(&entry->id, __ATOMIC_RELAXED) == id)
      return entry;
  }
  return NULL;
}

/// Fails if there is no room.
EP_PRIVATE bool ep_thread_insert(uint32_t id, uint64_t half_bias);
/// Takes the thread's slot from any other thread, with no system call. That is
/// safe only if all threads have the same bias.
EP_PRIVATE void ep_thread_overwrite(uint32_t id, uint64_t half_bias);
EP_PRIVATE void ep_thread_erase(uint32_t id);
/// Erases the entries that have all of `bits` set in their half bias.
EP_PRIVATE void ep_thread_erase_all(uint64_t bits);

#endif
