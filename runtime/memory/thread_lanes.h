// A module's lanes for threads, under per-thread counters.
//
// A thread gets one when it first runs the module's code, and keeps it until it
// is dead and another needs it. There is no thread-local storage and no hook at
// a thread's exit, so nothing calls malloc and nothing dangles after dlclose. A
// thread that cannot have a lane counts atomically in the module's own.
//
// A lane's memory stays until the module is unloaded, since a running function
// may hold its bias. These functions need the process lock.

#ifndef EVERPROF_THREAD_LANES_H
#define EVERPROF_THREAD_LANES_H

#include "writer.h"

struct ep_thread_lane {
  struct ep_writer writer;
  uint32_t owner;      ///< The thread's ID, or 0.
  uintptr_t thread;    ///< The owner by ep_os_thread, which outlasts a fork.
  uint64_t generation; ///< That of the whole set, when the lane was claimed.
};

struct ep_thread_lanes {
  // Given.
  const struct ep_image *image;
  const struct ep_writer *shared; ///< The module's own writer.
  size_t capacity;
  /// Attaches a writer to one more lane of the file that `shared` is in.
  ep_error (*map_lane)(struct ep_writer *writer);

  /// Set, without the lock, before any thread has an entry in the table.
  bool uses_table;
  uint64_t generation; ///< Rises with each lane that `shared` gets.
  struct ep_thread_lane *lanes;
  size_t count, last_given;
};

/// Returns the bias of a lane for the calling thread, whose ID is `id`, or 0 if
/// it has to share. The caller enters that in the thread table.
EP_PRIVATE intptr_t ep_thread_lanes_claim(struct ep_thread_lanes *set,
                                          uint32_t id);

/// Brings the threads' writers into line with the module's: into its file if it
/// has a lane, and otherwise into private memory. One that fails stays where it
/// is, and the first such error is returned.
EP_PRIVATE ep_error ep_thread_lanes_follow(struct ep_thread_lanes *set);

/// Moves what threads have counted outside their lanes to the module's writer.
EP_PRIVATE void ep_thread_lanes_gather(struct ep_thread_lanes *set);
/// ep_writer_transfer and ep_writer_sync, for each thread that has a lane.
EP_PRIVATE void ep_thread_lanes_transfer(struct ep_thread_lanes *set,
                                         enum ep_transfer_mode mode,
                                         uint8_t *to);
EP_PRIVATE ep_error ep_thread_lanes_sync(const struct ep_thread_lanes *set);

/// In the child of a fork: takes the lanes from the threads that are gone, and
/// forgets what was counted in private memory.
EP_PRIVATE void ep_thread_lanes_forked(struct ep_thread_lanes *set);
EP_PRIVATE void ep_thread_lanes_free(struct ep_thread_lanes *set);

#endif
