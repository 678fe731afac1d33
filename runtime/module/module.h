// The one executable or library that this copy of the runtime is linked into.
//
// module.c has its life, from loading to unloading; recording.c keeps its
// counts in the right file; requests.c answers the process-wide API.

#ifndef EVERPROF_MODULE_H
#define EVERPROF_MODULE_H

#include "../memory/writer.h"
#include "../process/process.h"
#include "../profile/targets.h"

enum ep_phase {
  EP_UNLOADED, ///< Not yet loaded, or no longer.
  EP_INERT,    ///< It has no counters, and only passes calls on to others.
  EP_REFUSED,  ///< It cannot be recorded, and has said why.
  EP_WAITING,  ///< It defines __llvm_profile_runtime, and has yet to ask.
  EP_ACTIVE,
};

struct ep_module {
  // What the value profiling hooks read.
  uint8_t *values;  ///< The value blocks in the counts; null until they exist.
  bool has_threads; ///< Some of its code has per-thread counters.
  struct ep_targets targets;
  struct ep_image image;

  enum ep_phase phase;
  bool discarding; ///< Between a dump and a reset.
  struct ep_member member;
  struct ep_process *process;

  struct ep_writer writer;
  /// Counts made permanent since the last reset, or null. Stock still has those
  /// in its counters, so they belong in a buffer or snapshot.
  uint8_t *saved;
  ep_error status; ///< Of the last attempt to get a lane.
  uint64_t wanted; ///< The hash of the path that the lane was claimed for.
  bool in_sibling; ///< The lane is in a file beside that path.
  bool measured;   ///< Counted in the size of the program's buffer.

  uint64_t generation; ///< Rises with each lane that `writer` gets.
  struct ep_thread_lane *thread_lanes;
  size_t num_thread_lanes, last_thread_lane;

  struct ep_placement placement;
  char *profile; ///< The last file that it has had a lane in.
};

/// This module, which may not have been loaded yet.
EP_PRIVATE struct ep_module *ep_this_module(void);

/// The pattern from -fprofile-instr-generate=, or an empty string.
EP_PRIVATE const char *ep_compiled_pattern(void);
/// Whether the program has defined __llvm_profile_runtime in this module.
EP_PRIVATE bool ep_starts_manually(void);

/// Points code at the writers' counts, after they have moved.
EP_PRIVATE void ep_follow_counts(struct ep_module *module);

/// A call into the runtime, with signals held and the process locked.
struct ep_call {
  struct ep_held_signals held;
  struct ep_process *process;
};

/// If this succeeds, ep_call_end must follow.
EP_PRIVATE bool ep_call_begin(struct ep_call *call);
EP_PRIVATE void ep_call_end(struct ep_call *call);

/// A whole call that only asks every module for one thing.
EP_PRIVATE ep_error ep_ask_all(enum ep_verb verb);

#endif
