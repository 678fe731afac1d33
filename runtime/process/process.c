#include "process.h"

enum { PAUSE_MICROSECONDS = 100, MAX_WAIT_MILLISECONDS = 10000 };

struct ep_process *ep_process_new(void) {
  struct ep_process *process = ep_os_allocate(sizeof *process);
  if (!process)
    return NULL;
  // Stamps from before a module has joined are smaller than all others.
  process->clock = UINT32_MAX;
  process->store.publisher.folder_mode = EP_DEFAULT_FOLDER_MODE;
  ep_destination_init(&process->destination, &process->log);
  return process;
}

void ep_process_free(struct ep_process *process) {
  ep_log_close(&process->log);
  ep_index_free(&process->store.index);
  ep_os_free(process, sizeof *process);
}

static bool is_owner(const struct ep_process *process) {
  return __atomic_load_n(&process->owner, __ATOMIC_RELAXED) == ep_os_thread();
}

/// On failure, sets `owner` to the actual one.
static bool take_from(struct ep_process *process, uintptr_t *owner) {
  return __atomic_compare_exchange_n(&process->owner, owner, ep_os_thread(),
                                     false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

static bool acquire(struct ep_process *process, bool patient) {
  uint32_t pid = ep_os_pid();
  for (uint64_t start = 0;; ep_os_sleep(PAUSE_MICROSECONDS)) {
    uintptr_t owner = 0;
    if (take_from(process, &owner))
      break;
    // When a Windows process exits, its other threads end wherever they are.
    if (ep_os_thread_was_ended(owner) && take_from(process, &owner)) {
      ep_store_recover(&process->store);
      break;
    }
    // A fork that skipped our handlers has left the owner in the parent.
    uint32_t owner_pid = __atomic_load_n(&process->owner_pid, __ATOMIC_RELAXED);
    if (owner_pid && owner_pid != pid)
      return false;
    uint64_t now = ep_os_milliseconds();
    start = start ? start : now;
    if (!patient && now - start >= MAX_WAIT_MILLISECONDS)
      return false;
  }
  __atomic_store_n(&process->owner_pid, pid, __ATOMIC_RELAXED);
  return true;
}

bool ep_process_lock(struct ep_process *process, bool patient) {
  // The program's own fork handlers may call the runtime.
  if (is_owner(process) ? process->in_call : !acquire(process, patient))
    return false;
  process->in_call = true;
  return true;
}

void ep_process_unlock(struct ep_process *process) {
  EP_ASSERT(process->in_call);
  process->in_call = false;
  if (process->held_for_fork)
    return;
  __atomic_store_n(&process->owner_pid, 0, __ATOMIC_RELAXED);
  __atomic_store_n(&process->owner, 0, __ATOMIC_RELEASE);
}

void ep_process_begin_fork(struct ep_process *process) {
  if (is_owner(process) || !acquire(process, false))
    return;
  process->forking_thread = ep_os_thread_id();
  __atomic_store_n(&process->held_for_fork, true, __ATOMIC_RELAXED);
}

bool ep_process_end_fork(struct ep_process *process) {
  if (!is_owner(process) || !process->held_for_fork)
    return false;
  __atomic_store_n(&process->owner_pid, ep_os_pid(), __ATOMIC_RELAXED);
  __atomic_store_n(&process->held_for_fork, false, __ATOMIC_RELAXED);
  process->in_call = true;
  return true;
}

void ep_process_add(struct ep_process *process, struct ep_member *member) {
  member->older = process->newest;
  *(member->older ? &member->older->newer : &process->oldest) = member;
  process->newest = member;
}

void ep_process_remove(struct ep_process *process, struct ep_member *member) {
  *(member->older ? &member->older->newer : &process->oldest) = member->newer;
  *(member->newer ? &member->newer->older : &process->newest) = member->older;
}

ep_error ep_process_ask(struct ep_process *process, enum ep_verb verb,
                        void *argument) {
  EP_ASSERT(process->in_call);
  ep_error first = EP_OK;
  for (struct ep_member *it = process->oldest; it; it = it->newer) {
    ep_error error = it->perform(verb, argument);
    first = first ? first : error;
  }
  return first;
}
