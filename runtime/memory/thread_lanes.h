// A module's lanes for threads, under thread counters.
//
// A thread that has got one keeps it until it is dead and another needs it.
// There is no thread-local storage and no hook at a thread's exit, so nothing
// calls malloc and nothing dangles after dlclose. A thread that has no lane
// counts atomically in the module's own.
//
// A lane's memory stays until the module is unloaded, since a running function
// may hold its bias. These functions need the process lock.

#ifndef EVERPROF_THREAD_LANES_H
#define EVERPROF_THREAD_LANES_H

#include "writer.h"

struct ep_thread_lane {
  struct ep_writer writer;
  uint32_t owner;      ///< The thread's ID, or 0.
  uintptr_t thread;    ///< The owner by ep_os_thread.
  uint64_t generation; ///< That of the whole set, when the lane was claimed.
};

/// Attaches a writer to one more lane of the file that the module's is in. If
/// `is_hasty`, it returns EP_BUSY rather than wait.
typedef ep_error ep_lane_mapper(struct ep_writer *writer, bool is_hasty);

struct ep_thread_lanes {
  // Given.
  const struct ep_image *image;
  const struct ep_writer *shared; ///< The module's own writer.
  size_t capacity;
  ep_lane_mapper *map_lane;

  uint64_t generation; ///< Rises with each lane that `shared` gets.
  struct ep_thread_lane *lanes;
  size_t count, last_given;
};

/// Finds a lane for the calling thread, whose ID is `id`, and sets `bias` for
/// the caller to enter in the thread table. Returns EP_TOO_BIG if there is none
/// and `may_add` is false, and EP_BUSY if it would have to wait.
EP_PRIVATE ep_error ep_thread_lanes_claim(struct ep_thread_lanes *set,
                                          uint32_t id, bool may_add,
                                          intptr_t *bias);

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

/// In the child of a fork: takes all lanes from their threads, and
/// forgets what was counted in private memory.
EP_PRIVATE void ep_thread_lanes_forked(struct ep_thread_lanes *set);
EP_PRIVATE void ep_thread_lanes_free(struct ep_thread_lanes *set);

#endif
