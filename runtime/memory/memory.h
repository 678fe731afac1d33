// All the memory that one module counts in: its own writer, and its threads'.
// This keeps them in step with each other, and keeps the biases and the value
// hooks pointing at them.
//
// Everything here needs the process lock. Instrumented code goes on counting
// meanwhile, in any number of threads.

#ifndef EVERPROF_MEMORY_H
#define EVERPROF_MEMORY_H

#include "thread_lanes.h"

struct ep_memory {
  const struct ep_image *image;
  struct ep_writer writer;
  struct ep_thread_lanes threads;
  struct ep_span value_nodes; ///< See value_lists.h.
};

/// `image` must have been measured. The other two are for ep_thread_lanes.
EP_PRIVATE void ep_memory_init(struct ep_memory *memory,
                               const struct ep_image *image,
                               size_t max_thread_lanes,
                               ep_lane_mapper *map_thread_lane);

/// Points instrumented code at the writer, which gets private memory unless it
/// has been attached to a lane. Fails only for want of memory.
EP_PRIVATE ep_error ep_memory_start(struct ep_memory *memory);

/// Has instrumented code use the thread table from now on, if libc's thread IDs
/// can be found; returns whether it does. The process lock must not be held.
EP_PRIVATE bool ep_memory_use_thread_table(void);

/// Has the threads and the code follow the writer, after ep_writer_attach. An
/// error means that some thread stays where it was.
EP_PRIVATE ep_error ep_memory_follow(struct ep_memory *memory);
/// Switches every writer to private memory, with its own counts.
EP_PRIVATE ep_error ep_memory_detach(struct ep_memory *memory);

/// Whether any writer has the lane with that lock.
EP_PRIVATE bool ep_memory_holds(const struct ep_memory *memory,
                                struct ep_file_id file, uint64_t lock);

/// ep_writer_gather, ep_writer_transfer and ep_writer_sync, for every writer.
EP_PRIVATE void ep_memory_gather(struct ep_memory *memory);
EP_PRIVATE void ep_memory_transfer(struct ep_memory *memory,
                                   enum ep_transfer_mode mode, uint8_t *to);
EP_PRIVATE ep_error ep_memory_sync(const struct ep_memory *memory);

/// In the child of any fork: marks every lane as the parent's.
EP_PRIVATE void ep_memory_inherit(struct ep_memory *memory);

/// In place of that, if the fork came in the middle of a change: goes over to
/// blank private memory.
EP_PRIVATE void ep_memory_salvage(struct ep_memory *memory);

/// Points code back at the sections, and unmaps everything. No thread may be
/// running the module's code.
EP_PRIVATE void ep_memory_free(struct ep_memory *memory);

#endif
