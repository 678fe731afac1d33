// What code with thread counters calls when its thread is not in the table.

#include "../memory/bias.h"
#include "../memory/thread_table.h"
#include "../module/call.h"

/// Sets an intptr_t to the bias of a lane for the thread, if it can have one.
static void take_lane(void *result) {
  struct ep_module *module = ep_this_module();
  intptr_t *bias = result;
  uint32_t id = ep_thread_id();
  ep_module_begin(module);
  if (ep_is_counting(module->state))
    *bias = ep_thread_lanes_claim(&module->memory.threads, id);
  if (*bias) {
    ep_thread_erase(id);
    ep_thread_insert(id, *bias);
  }
  ep_module_end(module);
}

/// Returns the bias of a lane for the thread, which has an entry that says to
/// share; or 0.
static intptr_t claim_lane(struct ep_module *module, uint32_t id) {
  struct ep_call call;
  if (ep_process_is_forking(module->process) || !ep_call_begin(&call)) {
    ep_thread_erase(id); // Try again at the next function.
    return 0;
  }
  intptr_t bias = 0;
  ep_process_call(call.process, take_lane, &bias);
  ep_call_end(&call);
  return bias;
}

/// Returns 0 if the thread has to share.
static __attribute__((noinline)) intptr_t find_bias(struct ep_module *module,
                                                    intptr_t shared) {
  const struct ep_process *process = module->process;
  bool has_table =
      __atomic_load_n(&module->memory.threads.uses_table, __ATOMIC_ACQUIRE);
  const intptr_t *entry = has_table ? ep_thread_entry(ep_thread_id()) : NULL;
  if (entry)
    return *entry;
  if (process->is_sandboxed) {
    if (has_table)
      ep_thread_overwrite(ep_thread_id(), shared);
    return 0;
  }
  // To the child of a vfork, all its parent's threads would seem to be dead.
  if (ep_forks_may_share_memory(&process->forks) ||
      !ep_memory_use_thread_table(&module->memory))
    return 0;
  // Instrumented code that runs meanwhile, such as a signal handler, finds this
  // entry and does not come back here.
  uint32_t id = ep_thread_id();
  return ep_thread_insert(id, shared) ? claim_lane(module, id) : 0;
}

EP_HIDDEN intptr_t EP_CLAIM_THREAD(void) {
  struct ep_module *module = ep_this_module();
  // Before the module has loaded, there may not even be a thread pointer.
  bool is_counting = ep_is_counting(ep_module_peek(module));
  // `everprof doctor` takes a use of the bias anywhere else for the program's.
  intptr_t shared = ep_bias_for_sharing();
  intptr_t bias = is_counting ? find_bias(module, shared) : 0;
  return bias ? bias : shared;
}
