#include "thread_table.h"

EP_HIDDEN struct ep_threads EP_THREADS;
EP_BULKY static struct ep_thread_entry entries[EP_THREAD_SLOTS];

void ep_thread_table_start(intptr_t id_offset) {
  EP_THREADS.entries = entries;
  __atomic_store_n(&EP_THREADS.id_offset, id_offset, __ATOMIC_RELEASE);
}

/// No thread has this ID. It holds a slot while the bias is being written.
#define RESERVED UINT32_MAX

static bool swap_id(uint32_t slot, uint32_t old, uint32_t id) {
  return __atomic_compare_exchange_n(&entries[slot].id, &old, id, false,
                                     __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
}

static bool reserve_slot(uint32_t slot) {
  uint32_t old = __atomic_load_n(&entries[slot].id, __ATOMIC_RELAXED);
  if (old == RESERVED || (old && ep_os_thread_lives(old)) ||
      !swap_id(slot, old, RESERVED))
    return false;
  // A new thread may have got the dead one's ID, and seen its entry just now.
  if (!old || !ep_os_thread_lives(old))
    return true;
  swap_id(slot, RESERVED, old);
  return false;
}

bool ep_thread_insert(uint32_t id, uint64_t half_bias) {
  for (uint32_t i = 0; i < EP_THREAD_PROBES; ++i) {
    uint32_t slot = (id + i) % EP_THREAD_SLOTS;
    if (!reserve_slot(slot))
      continue;
    __atomic_store_n(&entries[slot].half_bias, half_bias, __ATOMIC_RELAXED);
    swap_id(slot, RESERVED, id);
    return true;
  }
  return false;
}

void ep_thread_overwrite(uint32_t id, uint64_t half_bias) {
  uint32_t slot = id % EP_THREAD_SLOTS;
  __atomic_store_n(&entries[slot].half_bias, half_bias, __ATOMIC_RELAXED);
  __atomic_store_n(&entries[slot].id, id, __ATOMIC_RELEASE);
}

void ep_thread_erase(uint32_t id) {
  for (uint32_t i = 0; i < EP_THREAD_PROBES; ++i)
    swap_id((id + i) % EP_THREAD_SLOTS, id, 0);
}

void ep_thread_erase_all(uint64_t bits) {
  for (uint32_t slot = 0; slot < EP_THREAD_SLOTS; ++slot) {
    uint32_t id = __atomic_load_n(&entries[slot].id, __ATOMIC_ACQUIRE);
    if (id && id != RESERVED &&
        (__atomic_load_n(&entries[slot].half_bias, __ATOMIC_RELAXED) & bits) ==
            bits)
      swap_id(slot, id, 0);
  }
}
