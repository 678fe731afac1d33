// The runtime's nouns, its locks, and the life of a module. Start here.
//
// Nouns
// -----
// A *module* is an executable or a library. Each has its own copy of the
// runtime, so a static variable here belongs to one module.
//
// A *lane* holds the counts of one module in a profile file, and has one writer
// at a time; only with hit counters can it have many. A file is a sequence of
// LLVM raw profiles, each of which is a lane or a *bundle* of them.
//
// A module's *counts* are its counters, MC/DC bitmap and value slots, laid out
// as in a lane. Its *own counts* are those that it has added and that are not
// yet permanent: the difference between a mapping and its baseline.
//
//   ep_process            one for all modules
//     ep_destination        the file pattern, and the other settings
//     ep_store              what is known of files, and room to work on them
//     ep_log                the messages given so far
//     ep_forks              tells this process from its parent
//     ep_member ...         the list through which modules ask each other
//   ep_module             one for each module
//     ep_image              its sections, identity and layout; these are fixed
//     ep_memory             where its code counts
//       ep_writer             the module's: a lane, or private memory
//       ep_thread_lane ...    a writer for each thread, with thread counters
//
// Locks
// -----
// The *process lock* guards ep_process and every ep_module, but not the counts,
// which instrumented code updates at any time. Its holder runs no code of the
// program's or of libc's, and no signal handler. No one holds it across a fork.
//
// A *file's lock* guards the file's structure among processes. It is taken
// under the process lock, for the length of one claim.
//
// A *lane's lock* marks the lane as having a writer. No one waits for it.
//
// The *loader's lock* is held around loading and unloading, and so keeps the
// ep_process that a new module has found from being freed.
//
// The thread table and the value hooks use atomic operations, and no lock.
//
// States
// ------
//   UNLOADED -> LOADING -+-> INERT
//                        +-> REFUSED
//                        |                 dump
//                        +-> WAITING <-----------> WAITING_DUMPED
//                        |      |          reset         |
//                        |      | start                  | start
//                        |      v          dump          v
//                        +-> (started) <-------------> DUMPED
//                                          reset
//
// A started module is MAPPED, SHARING, DEFERRED, DISCARDING or FAILED. It goes
// from MAPPED to SHARING at a fork, and among all five whenever it tries for a
// lane. Unloading leads from any state to FINISHED.

#ifndef EVERPROF_MODULE_H
#define EVERPROF_MODULE_H

#include "../memory/memory.h"
#include "../process/lock.h"

enum ep_state {
  EP_UNLOADED,
  EP_LOADING,
  EP_INERT,   ///< It has no counters, and only passes calls on to others.
  EP_REFUSED, ///< It cannot be recorded, and has said why.

  // It defines __llvm_profile_runtime, and counts in private memory until
  // asked.
  EP_WAITING,
  EP_WAITING_DUMPED,

  // Started.
  EP_MAPPED,     ///< It counts in a lane of its own.
  EP_SHARING,    ///< It counts in the lane of the process that forked this one.
  EP_DEFERRED,   ///< In private memory, to be written when asked and at exit.
  EP_DISCARDING, ///< In private memory, since the file is the null device.
  EP_FAILED,     ///< In private memory, until another try for a lane succeeds.

  EP_DUMPED,   ///< In private memory, to be dropped at the next reset.
  EP_FINISHED, ///< At exit, its memory stays, and code may go on counting
               ///< there.
};

/// Whether a module in this state has an image and memory to count in.
static inline bool ep_is_counting(enum ep_state state) {
  return state >= EP_WAITING && state <= EP_DUMPED;
}

static inline bool ep_is_started(enum ep_state state) {
  return state >= EP_MAPPED && state <= EP_FAILED;
}

struct ep_module {
  enum ep_state state;        ///< Changed only by ep_module_enter.
  struct ep_process *process; ///< Null if the module has not joined one.
  struct ep_member member;
  /// The process's; or in module scope, once it has been changed, a copy.
  struct ep_destination *destination;
  uint64_t incarnation;    ///< That the rest was last true for: see forks.h.
  uint64_t adopted;        ///< The last that it has claimed lanes for.
  bool is_changing;        ///< See ep_module_begin.
  bool has_seen_fork;      ///< Another module's fork handler has done its work.
  bool lacks_fork_handler; ///< It notices a fork when its code next runs.
  /// How many threads are in the middle of a request to it, but have let go of
  /// the lock; and the last of them.
  unsigned absent_threads;
  uintptr_t last_absent;

  struct ep_placement placement;
  struct ep_image image;
  struct ep_memory memory;
  /// Counts made permanent since the last reset, or null. Stock still has those
  /// in its counters, so they belong in a buffer or snapshot.
  uint8_t *saved;
  /// Where they were last written: the hash of the wanted path, and the file.
  uint64_t saved_for;
  struct ep_file_id saved_in;

  // The last try for a lane.
  ep_error status;
  char *profile;   ///< The last file that it has had a lane in, or "".
  uint64_t wanted; ///< The hash of the path that this lane was claimed for.
  bool in_sibling; ///< The lane is in a file beside that path.
  bool is_named_by_pid; ///< A forked child is to have another path.
  bool is_staged;       ///< `profile` is a staging file.
  bool skips_staging;   ///< While it writes to the default profile itself.
  struct ep_file_id file;
  /// It has written to the program's FILE, and must not map that again.
  bool has_left_stdio;
  /// The generation of thread lanes in which it last ran out of them.
  uint64_t marked_generation;
  /// For hits.c: no other process had the lane when it was claimed, and how
  /// many children there had been by then.
  bool had_lane_alone;
  uint64_t earlier_children;

  /// The module's path, and then `profile`. They are short as a rule, and so
  /// share a page with the rest.
  char paths[2 * EP_PATH_MAX];
};

/// This module, in any state.
EP_PRIVATE struct ep_module *ep_this_module(void);

/// Changes the state. Builds for the tests check the step, and that the
/// module's memory is as the new state says.
EP_PRIVATE void ep_module_enter(struct ep_module *module, enum ep_state state);

/// The state, for a thread that does not hold the lock.
static inline enum ep_state ep_module_peek(const struct ep_module *module) {
  return __atomic_load_n(&module->state, __ATOMIC_ACQUIRE);
}

/// Whether a forked child goes on in the module's lane as if that were its own,
/// which it can with hit counters.
static inline bool ep_child_keeps_lane(const struct ep_module *module) {
  return module->image.has_hits && module->state == EP_MAPPED &&
         (!module->is_named_by_pid || ep_process_is_large(module->process));
}

/// Takes note of a fork since the module last held the process lock. Whoever
/// has taken that lock calls this before using the module.
EP_PRIVATE void ep_module_catch_up(struct ep_module *module);

/// These go around any change to the module. The first catches up. A child that
/// is forked between them does not trust the module's memory.
EP_PRIVATE void ep_module_begin(struct ep_module *module);
EP_PRIVATE void ep_module_end(struct ep_module *module);

/// The pattern from -fprofile-instr-generate=, or an empty string.
EP_PRIVATE const char *ep_compiled_pattern(void);
/// The raw version and the EP_KIND flags that the module was compiled with.
EP_PRIVATE uint64_t ep_compiled_version(void);
/// Whether the program has defined __llvm_profile_runtime in this module.
EP_PRIVATE bool ep_starts_manually(void);

#endif
