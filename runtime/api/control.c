// Stock's functions that start, redirect, reset and write profiles. Unlike
// stock's, they reach every module of the process, unless told not to.

#include "../module/call.h"

EP_HIDDEN void __llvm_profile_initialize_file(void) {
  struct ep_call call;
  if (!ep_call_begin(&call))
    return;
  struct ep_destination *destination = ep_call_destination(&call);
  if (destination)
    ep_destination_reread(destination);
  ep_call_ask(&call, EP_START, NULL);
  ep_call_end(&call);
}

EP_HIDDEN int __llvm_profile_register_write_file_atexit(void) {
  struct ep_call call;
  if (!ep_call_begin(&call))
    return -1;
  call.process->exit_write_asked = true;
  ep_call_ask(&call, EP_START, NULL);
  ep_call_end(&call);
  return 0;
}

EP_HIDDEN void __llvm_profile_initialize(void) {
  __llvm_profile_initialize_file();
  __llvm_profile_register_write_file_atexit();
}

EP_HIDDEN void __llvm_profile_set_filename(const char *pattern) {
  struct ep_call call;
  if (!ep_call_begin(&call))
    return;
  struct ep_destination *destination = ep_call_destination(&call);
  if (destination)
    ep_destination_set_name(destination, pattern);
  ep_call_ask(&call, EP_START, NULL);
  ep_call_end(&call);
}

/// Lanes both merge and append, so `merge` makes no difference.
EP_HIDDEN int __llvm_profile_set_file_object(void *stdio, int merge) {
  (void)merge;
  struct ep_stdio shared =
      stdio ? ep_os_stdio_share(stdio) : (struct ep_stdio){0};
  struct ep_call call;
  if (!ep_call_begin(&call))
    return 1;
  struct ep_destination *destination = ep_call_destination(&call);
  if (destination)
    ep_destination_set_stdio(destination, shared);
  ep_call_ask(&call, stdio ? EP_START : EP_RESTORE, NULL);
  ep_call_end(&call);
  return !destination;
}

EP_HIDDEN void __llvm_profile_reset_counters(void) { ep_ask(EP_RESET); }

EP_HIDDEN int __llvm_profile_write_file(void) {
  return ep_ask(EP_SAVE) ? -1 : 0;
}

EP_HIDDEN void __llvm_profile_set_dumped(void) { ep_ask(EP_DISCARD); }

EP_HIDDEN int __llvm_profile_dump(void) {
  struct ep_call call;
  if (!ep_call_begin(&call))
    return -1;
  // Counts that could not be written are kept for a later attempt.
  bool failed =
      ep_call_ask(&call, EP_SAVE, NULL) || ep_call_ask(&call, EP_DISCARD, NULL);
  ep_call_end(&call);
  return failed ? -1 : 0;
}

EP_HIDDEN int __llvm_profile_is_continuous_mode_enabled(void) {
  struct ep_call call;
  if (!ep_call_begin(&call))
    return 0;
  const struct ep_module *module = ep_this_module();
  bool continuous =
      module->state == EP_INERT || ep_writer_has_lane(&module->memory.writer);
  ep_call_end(&call);
  return continuous;
}

// Recording is always continuous, and the page size is the system's.
EP_HIDDEN void __llvm_profile_enable_continuous_mode(void) {}
EP_HIDDEN void __llvm_profile_disable_continuous_mode(void) {}
EP_HIDDEN void __llvm_profile_set_page_size(unsigned size) { (void)size; }

/// Called at a function's first entry under temporal profiling. One clock
/// serves all modules, so a trace has the true order across libraries.
EP_HIDDEN void __llvm_profile_set_timestamp(void *probe) {
  static uint64_t early_clock;
  uint64_t stamp = ep_load64(probe);
  if (stamp && stamp != UINT64_MAX)
    return;
  struct ep_process *process = ep_this_module()->process;
  ep_store64(probe, __atomic_add_fetch(process ? &process->clock : &early_clock,
                                       1, __ATOMIC_RELAXED));
}
