// The table in which instrumented code finds its thread's bias; see abi.h.
//
// A thread's entry is in the slot of its ID or, after a collision, in one of
// the next few, which only the runtime looks at. An entry is written only by
// its own thread, or once that thread is dead. Nothing here needs a lock.

#ifndef EVERPROF_THREAD_TABLE_H
#define EVERPROF_THREAD_TABLE_H

#include "../abi.h"
#include "../os/os.h"

extern EP_HIDDEN struct ep_threads EP_THREADS;

enum { EP_THREAD_PROBES = 8 };

/// The calling thread's ID, once the table's id_offset is set.
static inline uint32_t ep_thread_id(void) {
  return ep_os_thread_word(EP_THREADS.id_offset);
}

/// The thread's bias, or null if it has no entry.
static inline intptr_t *ep_thread_entry(uint32_t id) {
  for (uint32_t i = 0; i < EP_THREAD_PROBES; ++i) {
    uint32_t slot = (id + i) % EP_THREAD_SLOTS;
    if (__atomic_load_n(&EP_THREADS.ids[slot], __ATOMIC_RELAXED) == id)
      return &EP_THREADS.biases[slot];
  }
  return NULL;
}

/// Fails if there is no room.
EP_PRIVATE bool ep_thread_insert(uint32_t id, intptr_t bias);
/// Takes the thread's slot from any other thread, with no system call. That is
/// safe only if all threads have the same bias.
EP_PRIVATE void ep_thread_overwrite(uint32_t id, intptr_t bias);
EP_PRIVATE void ep_thread_erase(uint32_t id);
/// Erases the entries that have all of `bits` set in their bias.
EP_PRIVATE void ep_thread_erase_all(intptr_t bits);

#endif
