// What the modules of one process share: a lock, a list of themselves, and one
// idea of where profiles go. Each module has its own copy of the runtime; the
// first to load makes this state, and the last to be unloaded frees it.

#ifndef EVERPROF_PROCESS_H
#define EVERPROF_PROCESS_H

#include "../file/store.h"
#include "destination.h"
#include "member.h"

struct ep_process {
  uintptr_t owner; ///< The thread that holds the lock, or 0.
  uint32_t owner_pid;
  bool held_for_fork, in_call;
  uint32_t forking_thread; ///< The ID, in the parent, of the last to fork.

  struct ep_member *oldest, *newest;
  bool pinned;           ///< A module that has left may still be running.
  bool exit_write_asked; ///< See __llvm_profile_register_write_file_atexit.
  uint64_t clock;        ///< The last time stamp of temporal profiling.
  uint64_t export_size;  ///< What the program has been told to allocate.

  struct ep_destination destination;
  struct ep_log log;
  struct ep_name name; ///< Work space.
  struct ep_store store;
};

EP_PRIVATE struct ep_process *ep_process_new(void);
EP_PRIVATE void ep_process_free(struct ep_process *process);

/// Takes the lock. Fails if the wait would never end, as in a call from within
/// the runtime; and, unless `patient`, if it lasts for 10 seconds.
EP_PRIVATE bool ep_process_lock(struct ep_process *process, bool patient);
EP_PRIVATE void ep_process_unlock(struct ep_process *process);

/// Holds the lock across fork, so that the child's copy is consistent. Every
/// module calls both; ep_process_end_fork returns true to the one that must
/// then call ep_process_unlock.
EP_PRIVATE void ep_process_begin_fork(struct ep_process *process);
EP_PRIVATE bool ep_process_end_fork(struct ep_process *process);

/// A thread that is forking may be waiting for one that holds another lock.
static inline bool ep_process_is_forking(const struct ep_process *process) {
  return __atomic_load_n(&process->held_for_fork, __ATOMIC_RELAXED);
}

// These need the lock.
EP_PRIVATE void ep_process_add(struct ep_process *process,
                               struct ep_member *member);
EP_PRIVATE void ep_process_remove(struct ep_process *process,
                                  struct ep_member *member);
/// Asks every module, and returns the first error.
EP_PRIVATE ep_error ep_process_ask(struct ep_process *process,
                                   enum ep_verb verb, void *argument);

#endif
