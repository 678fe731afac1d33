#include "fork.h"

#include "call.h"
#include "recording.h"
#include "requests.h"
#include "saving.h"

void ep_adopt_child(struct ep_module *module) {
  struct ep_memory *memory = &module->memory;
  module->adopted = module->incarnation;
  if (ep_child_keeps_lane(module))
    return;
  ep_writer_forget(&memory->writer, &module->image);
  ep_thread_lanes_forked(&memory->threads);
  ep_drop_saved(module);
  // Most children only call exec. So in a large process, a child gets its own
  // file only when it exits or asks; until then, it has a lane in its parent's.
  if (module->state == EP_SHARING && module->is_named_by_pid &&
      ep_process_is_large(module->process))
    ep_recording_stay_with_parent(module);
  // A module that has been salvaged has no lane, though nothing has failed.
  if (module->state == EP_SHARING ||
      (module->state == EP_FAILED && !module->status))
    ep_recording_follow(module);
  module->has_seen_fork = true;
}

/// Goes on in the parent's lane, with no system call. No other thread exists.
static void share_with_parent(struct ep_module *module) {
  if (!module->is_changing)
    ep_writer_forget(&module->memory.writer, &module->image);
  module->saved = NULL;
}

static void adopt_late(void *argument) {
  struct ep_module *module = argument;
  if (module->adopted != module->incarnation)
    ep_perform(EP_FORKED, NULL);
}

void ep_notice_fork(void *unused) {
  (void)unused;
  struct ep_module *module = ep_this_module();
  struct ep_call call;
  if (ep_call_begin_now(&call)) {
    ep_process_call(call.process, adopt_late, module);
    ep_call_end(&call);
  }
}

static void ask_all_to_adopt(struct ep_process *process) {
  struct ep_held_signals held;
  ep_os_hold_signals(&held);
  if (ep_process_lock(process, EP_USUAL_WAIT)) {
    ep_process_ask(process, EP_FORKED, NULL);
    ep_process_unlock(process);
  }
  ep_os_restore_signals(&held);
}

void ep_after_fork(void) {
  struct ep_module *module = ep_this_module();
  if (!module->process)
    return;
  if (module->image.has_hits && module->process->children)
    __atomic_add_fetch(module->process->children, 1, __ATOMIC_SEQ_CST);
  // This writes to none of the module's pages, each of which would be copied.
  if (ep_child_keeps_lane(module) && !module->is_changing &&
      !module->has_seen_fork)
    return;
  if (ep_is_counting(module->state) && !module->has_seen_fork) {
    ep_forks_note(&module->process->forks);
    if (module->process->is_sandboxed)
      share_with_parent(module);
    else
      ask_all_to_adopt(module->process);
  }
  module->has_seen_fork = false;
}
