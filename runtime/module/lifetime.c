#include "lifetime.h"

#include "../memory/bias.h"
#include "../memory/value_hooks.h"
#include "fork.h"
#include "handover.h"
#include "recording.h"
#include "requests.h"
#include "saving.h"
#include "threads.h"

/// If one module's profile has been removed, the others' probably have too.
static void restore_removed_profiles(struct ep_process *process) {
  ep_error verdict = EP_NULL;
  for (struct ep_member *it = process->newest; it && verdict == EP_NULL;
       it = it->older)
    verdict = it->perform(EP_CHECK, NULL);
  if (verdict == EP_MISSING)
    ep_process_ask(process, EP_RESTORE, NULL);
}

static enum ep_state refuse(struct ep_module *module, const char *reason) {
  ep_say(&module->process->log,
         (struct ep_message){module->image.path, module->image.path, EP_OK},
         "not recorded: %s", reason);
  return EP_REFUSED;
}

static enum ep_state start_counting(struct ep_module *module,
                                    bool watches_forks) {
  struct ep_image *image = &module->image;
  *image = (struct ep_image){
      .sections = ep_os_sections(),
      .build_id = module->placement.build_id,
      .path = module->placement.path,
      .version = ep_compiled_version(),
      .call_slots = module->destination->call_slots,
      .page = ep_os_page_size(),
  };
  if (!image->sections.counters.size)
    return EP_INERT;
  const char *fault = ep_image_measure(image);
  if (fault || !watches_forks)
    return refuse(module, fault ? fault : EP_OUT_OF_MEMORY);

  ep_memory_init(&module->memory, image, module->destination->max_thread_lanes,
                 ep_recording_map_thread_lane);
  module->process->profile_size += image->lane_size;
  bool waits = ep_starts_manually();
  if (!waits) {
    restore_removed_profiles(module->process);
    ep_recording_switch(module);
  }
  if (ep_memory_start(&module->memory))
    return refuse(module, EP_OUT_OF_MEMORY);
  if (ep_value_hooks_lost_some())
    ep_say(&module->process->log, (struct ep_message){image->path, NULL, EP_OK},
           "some call targets and sizes from before its constructors ran are "
           "lost; counters are not affected");
  return waits ? EP_WAITING : ep_recording_state(module);
}

static bool join(struct ep_process *process) {
  return process && ep_process_lock(process, EP_ANY_WAIT);
}

/// Returns a new process, unless a module that is loading at the same time has
/// been quicker to make one.
static struct ep_process *make_process(const struct ep_placement *placement) {
  struct ep_process *made = ep_process_new(), *other = NULL;
  if (!made || !placement->meeting_place || placement->process)
    return made;

  if (__atomic_compare_exchange_n(placement->meeting_place, &other, made, false,
                                  __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return made;
  ep_process_free(made);
  return other;
}

/// Returns the process, locked, or null.
static struct ep_process *join_process(const struct ep_placement *placement) {
  if (join(placement->process))
    return placement->process;
  struct ep_process *process = make_process(placement);
  if (join(process))
    return process;

  static const char line[] =
      "everprof: a module is not recorded: " EP_OUT_OF_MEMORY "\n";
  struct ep_file output = ep_os_standard_error();
  ep_os_send(&output, line, sizeof line - 1);
  return NULL;
}

void ep_load(void) {
  static bool has_begun;
  if (__atomic_exchange_n(&has_begun, true, __ATOMIC_ACQ_REL))
    return;
  struct ep_module *module = ep_this_module();
  struct ep_held_signals held;
  ep_os_hold_signals(&held);
  ep_module_enter(module, EP_LOADING);
  ep_error watching =
      ep_os_sections().counters.size ? ep_os_watch_forks(ep_after_fork) : EP_OK;
  module->lacks_fork_handler = watching == EP_BUSY;
  bool watches_forks = !watching || module->lacks_fork_handler;
  module->placement.path = module->paths;
  ep_os_locate(&module->placement);
  module->profile = module->paths + strlen(module->paths) + 1;
  module->process = join_process(&module->placement);
  if (module->process) {
    module->destination = &module->process->destination;
    ep_os_share_probe(&module->process->lock_probe);
    ep_module_catch_up(module);
    module->adopted = module->incarnation;
    ep_module_enter(module, start_counting(module, watches_forks));
    module->member.perform = ep_perform;
    ep_process_add(module->process, &module->member);
    __atomic_store_n(ep_os_process_pointer(), module->process,
                     __ATOMIC_RELEASE);
    ep_process_unlock(module->process);
  }
  // Later, it would be too late for the system calls that this takes.
  if (module->process && module->process->is_sandboxed)
    ep_memory_use_thread_table();
  ep_os_restore_signals(&held);
}

EP_HIDDEN void EP_REGISTER(intptr_t *counter_bias, intptr_t *bitmap_bias) {
  ep_bias_register(counter_bias, bitmap_bias);
  ep_load();
  const struct ep_module *module = ep_this_module();
  if (ep_is_counting(ep_module_peek(module)))
    ep_bias_publish(&module->memory.writer, &module->image);
}

static void free_counts(struct ep_module *module) {
  if (module->memory.image) {
    module->process->profile_size -= module->image.lane_size;
    ep_refund_thread_lanes(module);
  }
  ep_memory_free(&module->memory);
  ep_drop_saved(module);
  ep_image_free(&module->image);
  if (module->destination != &module->process->destination)
    ep_os_free(module->destination, sizeof *module->destination);
}

/// At exit, the destructors of the other modules may still call this one. So
/// all keep their lanes until the last has finished.
static void leave_staging(struct ep_module *module, struct ep_process *process,
                          bool unmapped) {
  if (module->is_staged && !unmapped) {
    module->member.older = process->staged;
    process->staged = &module->member;
  }
  for (struct ep_member *it; !process->oldest && (it = process->staged);) {
    process->staged = it->older;
    it->perform(EP_HAND_OVER, NULL);
  }
}

/// Leaves the list, and if `unmapped` frees the module's memory. The caller has
/// the lock if `locked`, and this lets it go.
static void leave_process(struct ep_module *module, bool unmapped,
                          bool locked) {
  struct ep_process *process = module->process;
  // A patient wait fails only if no other thread can be using the list.
  if (locked || unmapped)
    ep_process_remove(process, &module->member);
  ep_module_enter(module, EP_FINISHED);
  if (unmapped) {
    if (locked && module->is_staged && !process->is_sandboxed)
      ep_hand_over(module);
    free_counts(module);
    module->process = *ep_os_process_pointer() = NULL;
  }
  if (!locked)
    return;
  if (!process->is_sandboxed)
    leave_staging(module, process, unmapped);
  process->pinned |= !unmapped;
  bool last = !process->oldest && !process->pinned;
  ep_process_unlock(process);
  if (last)
    ep_process_free(process);
}

/// In a sandbox, a module whose counts need no writing makes no system call but
/// to free its memory. Returns whether it has dealt with it.
static bool unload_quietly(struct ep_module *module, bool unmapped) {
  enum ep_state state = ep_module_peek(module);
  if (!module->process->is_sandboxed || !EP_OS_WRITES_BACK ||
      (state != EP_MAPPED && state != EP_SHARING && state != EP_INERT))
    return false;
  if (!ep_process_try_lock(module->process))
    return !unmapped;
  if (ep_is_counting(module->state))
    ep_memory_gather(&module->memory);
  leave_process(module, unmapped, true);
  return true;
}

static void finish_counting(struct ep_module *module, bool unmapped) {
  enum { PAUSE_MICROSECONDS = 100 };
  ep_module_catch_up(module);
  while (unmapped && module->absent_threads) {
    ep_process_unlock(module->process);
    ep_os_sleep(PAUSE_MICROSECONDS);
    ep_process_relock(module->process);
  }
  ep_module_begin(module);
  if (ep_is_started(module->state))
    ep_save_at_end(module);
  else if (module->state == EP_INERT && !unmapped)
    ep_leave_blank_profile(module);
  ep_module_end(module);
}

static void unload(bool unmapped) {
  struct ep_module *module = ep_this_module();
  // A child may run the destructors again that its parent was in the middle of.
  if (!module->process || module->state == EP_FINISHED ||
      unload_quietly(module, unmapped))
    return;
  struct ep_held_signals held;
  ep_os_hold_signals(&held);
  bool locked =
      ep_process_lock(module->process, unmapped ? EP_ANY_WAIT : EP_USUAL_WAIT);
  if (locked)
    finish_counting(module, unmapped);
  leave_process(module, unmapped, locked);
  ep_os_restore_signals(&held);
}

EP_PRIVATE_DEFINITION const struct ep_hooks ep_hooks = {ep_load, unload};
