// Tells the child of a fork from its parent, however it was forked.
//
// Process IDs will not do. The child of vfork has another, but is in its
// parent's memory, and must leave that as the parent needs it. A child in a new
// PID namespace may have the same. So this goes by a word of memory that a fork
// wipes, and by IDs only where the system has no such memory.
//
// Nothing here needs the process lock.

#ifndef EVERPROF_INCARNATION_H
#define EVERPROF_INCARNATION_H

#include "../os/os.h"

/// An *incarnation* names one copy of the process's memory. It has a process ID
/// in its low half, and is never 0.
struct ep_forks {
  /// Where the present one is kept, which is 0 after a fork.
  uint64_t *incarnation;
  uint64_t latest; ///< A copy that no fork wipes.
  uint64_t spare;  ///< Stands in for memory that a fork wipes.
};

EP_PRIVATE void ep_forks_init(struct ep_forks *forks);
EP_PRIVATE void ep_forks_free(struct ep_forks *forks);

/// Whether the system has memory that a fork wipes.
static inline bool ep_forks_are_certain(const struct ep_forks *forks) {
  return forks->incarnation != &forks->spare;
}

/// For a fork handler, which knows.
static inline void ep_forks_note(struct ep_forks *forks) {
  __atomic_store_n(forks->incarnation, 0, __ATOMIC_RELEASE);
}

/// Starts a new incarnation if there has been a fork. Returns true, to one
/// thread only, if it is certain that the parent's other threads are gone.
EP_PRIVATE bool ep_forks_catch_up(struct ep_forks *forks);

static inline uint64_t ep_incarnation(const struct ep_forks *forks) {
  return __atomic_load_n(forks->incarnation, __ATOMIC_ACQUIRE);
}

/// Whether the caller may be the child of a vfork.
EP_PRIVATE bool ep_forks_may_share_memory(const struct ep_forks *forks);

#endif
