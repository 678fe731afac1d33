// A module's lanes for threads, under per-thread counters.
//
// A thread gets one when it first runs the module's code, and keeps it until it
// is dead and another needs it. There is no thread-local storage and no hook at
// a thread's exit, so nothing calls malloc and nothing dangles after dlclose. A
// thread that cannot have a lane counts atomically in the module's own.
//
// These functions need the process lock.

#ifndef EVERPROF_THREADS_H
#define EVERPROF_THREADS_H

#include "module.h"

struct ep_thread_lane {
  struct ep_writer writer;
  uint32_t owner;      ///< The thread's ID, or 0.
  uint64_t generation; ///< The module's, when the lane was claimed.
};

/// Brings the threads' writers into line with the module's: into its file if it
/// has a lane, and otherwise into private memory.
EP_PRIVATE ep_error ep_threads_follow(struct ep_module *module);

/// Moves what threads have counted outside their lanes to the module's writer.
EP_PRIVATE void ep_threads_gather(struct ep_module *module);
/// ep_writer_transfer for each thread that has a lane.
EP_PRIVATE void ep_threads_transfer(struct ep_module *module,
                                    enum ep_transfer_mode mode, uint8_t *to);

EP_PRIVATE ep_error ep_threads_sync(const struct ep_module *module);

/// In the child of a fork, before ep_threads_follow.
EP_PRIVATE void ep_threads_forked(struct ep_module *module);
EP_PRIVATE void ep_threads_free(struct ep_module *module);

#endif
