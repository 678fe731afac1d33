// What the modules of one process share: a lock, a list of themselves, and one
// idea of where profiles go. Each module has its own copy of the runtime; the
// first to load makes this state, and the last to be unloaded frees it.

#ifndef EVERPROF_PROCESS_H
#define EVERPROF_PROCESS_H

#include "../file/store.h"
#include "../format/test_request.h"
#include "destination.h"
#include "incarnation.h"
#include "member.h"

#define EP_MEGABYTES_VARIABLE "EVERPROF_LANE_MEGABYTES"
#define EP_MAPPINGS_VARIABLE "EVERPROF_LANE_MAPPINGS"

/// What lanes for threads may take, in all modules together.
struct ep_budget {
  uint64_t bytes, mappings;
};

/// A change to this, or to what it holds, needs a new EP_PROCESS_VERSION.
struct ep_process {
  uintptr_t owner; ///< The thread that holds the lock, or 0.
  uint32_t owner_pid;
  uint32_t waiters, unlockings; ///< Of the lock.

  struct ep_member *oldest, *newest;
  /// The last module to have finished at exit with a lane in a staging file.
  /// Those before it follow as `older`.
  struct ep_member *staged;
  bool pinned;           ///< A module that has left may still be running.
  bool exit_write_asked; ///< See __llvm_profile_register_write_file_atexit.
  uint64_t clock;        ///< The last time stamp of temporal profiling.
  uint64_t export_size;  ///< The last size that any module has given out.

  struct ep_destination destination;
  struct ep_log log;
  struct ep_name name; ///< Work space.
  struct ep_store store;

  struct ep_forks forks;
  bool is_sandboxed;                    ///< By EVERPROF_SANDBOX.
  bool has_module_scope;                ///< By EVERPROF_SCOPE.
  char test_socket[EP_MAX_SOCKET_NAME]; ///< Empty outside `everprof run`.
  struct ep_lock_probe lock_probe;
  struct ep_span stack;    ///< For ep_process_call.
  struct ep_budget budget; ///< What is left of it.
  uint64_t profile_size;   ///< Of one lane for each module.
  /// Rises with each fork in the process's whole family, in memory that they
  /// share. Null until a module has hit counters.
  uint64_t *children;
};

EP_PRIVATE struct ep_process *ep_process_new(void);
EP_PRIVATE void ep_process_free(struct ep_process *process);

/// Whether the caller holds the lock.
static inline bool ep_process_is_locked(const struct ep_process *process) {
  return __atomic_load_n(&process->owner, __ATOMIC_RELAXED) == ep_os_thread();
}

/// The process's ID. In the child of a vfork, it is that of the parent.
static inline uint32_t ep_process_id(const struct ep_process *process) {
  return (uint32_t)ep_incarnation(&process->forks);
}

/// Whether a file of its own would take a forked child long to write.
static inline bool ep_process_is_large(const struct ep_process *process) {
  return process->profile_size >= 8 << 20;
}

// These need the lock.
EP_PRIVATE void ep_process_add(struct ep_process *process,
                               struct ep_member *member);
/// Does nothing unless the member is in the list.
EP_PRIVATE void ep_process_remove(struct ep_process *process,
                                  struct ep_member *member);
/// Finishes an addition or a removal that a fork has cut short.
EP_PRIVATE void ep_process_repair_list(struct ep_process *process);
/// Calls the function on a stack of the runtime's, if there is memory for one.
/// Instrumented code may be running on a very small one.
EP_PRIVATE void ep_process_call(struct ep_process *process,
                                void (*function)(void *), void *argument);
/// Asks every module, and returns the first error.
EP_PRIVATE ep_error ep_process_ask(struct ep_process *process,
                                   enum ep_verb verb, void *argument);

#endif
