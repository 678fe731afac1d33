#include "lifetime.h"

#include "../memory/bias.h"
#include "../memory/value_hooks.h"
#include "recording.h"
#include "requests.h"
#include "saving.h"

static void before_fork(void) {
  if (ep_this_module()->process)
    ep_process_begin_fork(ep_this_module()->process);
}

static void after_fork_in_parent(void) {
  struct ep_process *process = ep_this_module()->process;
  if (process && ep_process_end_fork(process))
    ep_process_unlock(process);
}

static void after_fork_in_child(void) {
  struct ep_process *process = ep_this_module()->process;
  if (!process || !ep_process_end_fork(process))
    return;
  struct ep_held_signals held;
  ep_os_hold_signals(&held);
  ep_process_ask(process, EP_FORKED, NULL);
  ep_process_unlock(process);
  ep_os_restore_signals(&held);
}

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

static enum ep_state start_counting(struct ep_module *module) {
  struct ep_image *image = &module->image;
  *image = (struct ep_image){
      .sections = ep_os_sections(),
      .build_id = module->placement.build_id,
      .path = module->placement.path,
      .version = ep_compiled_version(),
      .call_slots = module->process->destination.call_slots,
      .page = ep_os_page_size(),
  };
  if (!image->sections.counters.size)
    return EP_INERT;
  const char *fault = ep_image_measure(image);
  if (fault)
    return refuse(module, fault);

  ep_memory_init(&module->memory, image,
                 module->process->destination.max_thread_lanes,
                 ep_recording_map_thread_lane);
  bool waits = ep_starts_manually();
  if (!waits) {
    restore_removed_profiles(module->process);
    ep_recording_switch(module);
  }
  if (ep_memory_start(&module->memory) ||
      ep_os_watch_forks(before_fork, after_fork_in_parent, after_fork_in_child))
    return refuse(module, EP_OUT_OF_MEMORY);
  if (ep_value_hooks_lost_some())
    ep_say(&module->process->log, (struct ep_message){image->path, NULL, EP_OK},
           "some call targets and sizes from before its constructors ran are "
           "lost; counters are not affected");
  return waits ? EP_WAITING : ep_recording_state(module);
}

/// Returns the process, locked, or null.
static struct ep_process *join_process(struct ep_process *found) {
  if (found && ep_process_lock(found, true))
    return found;
  struct ep_process *process = ep_process_new();
  if (process && ep_process_lock(process, true))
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
  module->placement.path = module->paths;
  ep_os_locate(&module->placement);
  module->profile = module->paths + strlen(module->paths) + 1;
  module->process = join_process(module->placement.process);
  if (module->process) {
    ep_module_catch_up(module);
    ep_module_enter(module, start_counting(module));
    module->member.perform = ep_perform;
    ep_process_add(module->process, &module->member);
    *ep_os_process_pointer() = module->process;
    ep_process_unlock(module->process);
  }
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
  ep_memory_free(&module->memory);
  ep_counts_free(&module->image, module->saved);
  ep_image_free(&module->image);
}

static void unload(bool unmapped) {
  struct ep_module *module = ep_this_module();
  struct ep_process *process = module->process;
  if (!process)
    return;
  struct ep_held_signals held;
  ep_os_hold_signals(&held);
  bool locked = ep_process_lock(process, unmapped);
  if (locked)
    ep_module_catch_up(module);
  if (locked && ep_is_started(module->state))
    ep_save_at_end(module);

  // A patient wait fails only if no other thread can be using the list.
  if (locked || unmapped)
    ep_process_remove(process, &module->member);
  ep_module_enter(module, EP_FINISHED);
  if (unmapped) {
    free_counts(module);
    module->process = *ep_os_process_pointer() = NULL;
  }
  if (locked) {
    process->pinned |= !unmapped;
    bool last = !process->oldest && !process->pinned;
    ep_process_unlock(process);
    if (last)
      ep_process_free(process);
  }
  ep_os_restore_signals(&held);
}

EP_PRIVATE_DEFINITION const struct ep_hooks ep_hooks = {ep_load, unload};
