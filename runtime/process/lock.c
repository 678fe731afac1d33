#include "lock.h"

enum {
  // A waiter also looks now and then, since an owner that has ended wakes no
  // one.
  PAUSE_MICROSECONDS = 100,
  LONGEST_PAUSE_MICROSECONDS = 200000,
};

/// On failure, sets `owner` to the actual one.
static bool take_from(struct ep_process *process, uintptr_t *owner) {
  return __atomic_compare_exchange_n(&process->owner, owner, ep_os_thread(),
                                     false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

/// Takes the lock from a thread that the last fork has left in the parent.
static bool take_after_fork(struct ep_process *process, uintptr_t owner) {
  if (!take_from(process, &owner))
    return false;

  ep_store_forget(&process->store);
  ep_process_repair_list(process);
  return true;
}

static void pause_for_owner(struct ep_process *process, unsigned microseconds) {
  uint32_t seen = __atomic_load_n(&process->unlockings, __ATOMIC_SEQ_CST);
  __atomic_add_fetch(&process->waiters, 1, __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&process->owner, __ATOMIC_SEQ_CST))
    ep_os_wait(&process->unlockings, seen, microseconds);
  __atomic_sub_fetch(&process->waiters, 1, __ATOMIC_SEQ_CST);
}

static bool wait_for_lock(struct ep_process *process,
                          enum ep_patience patience) {
  uint64_t start = 0;
  for (unsigned pause = PAUSE_MICROSECONDS;;
       pause = (unsigned)ep_min(4 * pause, LONGEST_PAUSE_MICROSECONDS)) {
    uintptr_t owner = 0;
    if (take_from(process, &owner))
      return true;
    // When a Windows process exits, its other threads end wherever they are.
    if (ep_os_thread_was_ended(owner) && take_from(process, &owner)) {
      ep_store_recover(&process->store);
      return true;
    }
    // The owner is in the parent, but that may be in this same memory.
    uint32_t pid = __atomic_load_n(&process->owner_pid, __ATOMIC_RELAXED);
    if (pid && pid != ep_process_id(process) &&
        !ep_forks_are_certain(&process->forks))
      return false;
    uint64_t now = ep_os_milliseconds();
    start = start ? start : now;
    if (patience != EP_ANY_WAIT && now - start >= (uint64_t)patience)
      return false;
    pause_for_owner(process, pause);
  }
}

bool ep_process_lock(struct ep_process *process, enum ep_patience patience) {
  uintptr_t owner = __atomic_load_n(&process->owner, __ATOMIC_RELAXED);
  bool is_alone = ep_forks_catch_up(&process->forks);
  if (owner == ep_os_thread() ||
      (!(is_alone && owner && take_after_fork(process, owner)) &&
       !wait_for_lock(process, patience)))
    return false;
  __atomic_store_n(&process->owner_pid, ep_process_id(process),
                   __ATOMIC_RELAXED);
  return true;
}

bool ep_process_try_lock(struct ep_process *process) {
  return take_from(process, &(uintptr_t){0});
}

void ep_process_unlock(struct ep_process *process) {
  EP_ASSERT(ep_process_is_locked(process));
  __atomic_store_n(&process->owner_pid, 0, __ATOMIC_RELAXED);
  // The process cannot be freed meanwhile: the caller's module is still in it,
  // or else the caller holds the loader's lock.
  __atomic_store_n(&process->owner, 0, __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&process->waiters, __ATOMIC_SEQ_CST)) {
    __atomic_add_fetch(&process->unlockings, 1, __ATOMIC_SEQ_CST);
    ep_os_wake_one(&process->unlockings);
  }
}

void ep_process_relock(struct ep_process *process) {
  while (!ep_process_lock(process, EP_ANY_WAIT))
    ep_os_sleep(PAUSE_MICROSECONDS);
}
