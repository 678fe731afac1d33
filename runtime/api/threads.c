// What code with thread counters calls when its thread is not in the table.

#include "../memory/bias.h"
#include "../memory/thread_table.h"
#include "../memory/value_hooks.h"
#include "../module/call.h"

/// Finds where libc keeps the thread's ID, the first time that it is needed.
static bool knows_thread_ids(struct ep_thread_lanes *threads) {
  static bool hopeless;
  if (__atomic_load_n(&threads->uses_table, __ATOMIC_ACQUIRE))
    return true;
  intptr_t offset;
  if (__atomic_load_n(&hopeless, __ATOMIC_RELAXED) ||
      !ep_os_find_thread_id(&offset)) {
    __atomic_store_n(&hopeless, true, __ATOMIC_RELAXED);
    return false;
  }
  __atomic_store_n(&EP_THREADS.id_offset, offset, __ATOMIC_RELAXED);
  ep_value_hooks_use_thread_table();
  __atomic_store_n(&threads->uses_table, true, __ATOMIC_RELEASE);
  return true;
}

EP_HIDDEN intptr_t EP_CLAIM_THREAD(void) {
  struct ep_module *module = ep_this_module();
  struct ep_thread_lanes *threads = &module->memory.threads;
  // Before the module has loaded, even libc may be out of reach.
  bool counting = ep_is_counting(ep_module_peek(module));
  intptr_t shared = ep_bias_for_sharing();
  if (!counting || !knows_thread_ids(threads))
    return shared;
  uint32_t id = ep_thread_id();
  intptr_t *entry = ep_thread_entry(id);
  if (entry)
    return *entry;

  // Instrumented code that runs meanwhile, such as a signal handler, finds this
  // entry and does not come back here.
  if (!ep_thread_insert(id, shared))
    return shared;
  struct ep_call call;
  if (ep_process_is_forking(module->process) || !ep_call_begin(&call)) {
    ep_thread_erase(id); // Try again at the next function.
    return shared;
  }
  intptr_t bias =
      ep_is_counting(module->state) ? ep_thread_lanes_claim(threads, id) : 0;
  if (bias) {
    ep_thread_erase(id);
    ep_thread_insert(id, bias);
  }
  ep_call_end(&call);
  return bias ? bias : shared;
}
