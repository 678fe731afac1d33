// What code with thread counters calls when its thread is not in the table, and
// in loops for as long as its thread has no lane.
//
// A thread starts without a lane, and counts atomically in the module's. It
// earns one by coming here, once that has taken about as long as the lane will.

#include "../module/threads.h"
#include "../memory/bias.h"
#include "../memory/thread_table.h"
#include "../module/call.h"

/// A thread tries for a lane each time that it has come here so often.
enum { CALLS_FOR_EACH_TRY = 1 << 12 };

/// By the slot of the thread's ID. A race only changes when a thread tries.
EP_BULKY static uint32_t calls_without_lane[EP_THREAD_SLOTS];

struct request {
  bool may_add_lane;
  intptr_t bias; ///< The result, or 0.
};

static void take_lane(void *argument) {
  struct request *request = argument;
  struct ep_module *module = ep_this_module();
  uint32_t id = ep_thread_id();
  ep_module_begin(module);
  ep_error error =
      ep_claim_for_thread(module, id, request->may_add_lane, &request->bias);
  // After any other error, the thread keeps the entry that says to share.
  if (!error || error == EP_BUSY)
    ep_thread_erase(id);
  if (!error)
    ep_thread_insert(id, request->bias);
  if (error != EP_BUSY)
    __atomic_store_n(&calls_without_lane[id % EP_THREAD_SLOTS], 0,
                     __ATOMIC_RELAXED);
  ep_module_end(module);
}

/// Returns the bias of a lane for the thread, or 0.
static __attribute__((noinline)) intptr_t try_for_lane(struct ep_module *module,
                                                       uint32_t calls,
                                                       intptr_t shared) {
  enum { BYTES_WRITTEN_IN_ONE_CALL = 64 };
  struct request request = {.may_add_lane =
                                calls >= ep_further_lane_size(&module->image) /
                                             BYTES_WRITTEN_IN_ONE_CALL};
  uint32_t id = ep_thread_id();
  // To look for a dead thread's lane takes time too, so that is done ever more
  // seldom. To the child of a vfork, all threads would seem to be dead.
  if ((!request.may_add_lane && calls & (calls - 1)) ||

      ep_forks_may_share_memory(&module->process->forks))
    return 0;
  // Instrumented code that runs meanwhile, such as a signal handler, finds this
  // entry and does not come back here.
  if (!ep_thread_insert(id, shared))
    return 0;
  struct ep_call call;
  if (ep_call_begin_now(&call)) {
    ep_process_call(call.process, take_lane, &request);
    ep_call_end(&call);
  } else {
    ep_thread_erase(id);
  }
  return request.bias;
}

static __attribute__((noinline)) bool start_table(struct ep_module *module) {
  return !module->process->is_sandboxed &&
         !ep_forks_may_share_memory(&module->process->forks) &&
         ep_memory_use_thread_table(&module->memory);
}

/// Returns 0 if the thread has to share.
static inline intptr_t find_bias(struct ep_module *module, intptr_t shared) {
  if (!__atomic_load_n(&module->memory.threads.uses_table, __ATOMIC_ACQUIRE) &&
      !start_table(module))
    return 0;
  uint32_t id = ep_thread_id();
  const intptr_t *entry = ep_thread_entry(id);
  if (entry)
    return *entry;
  if (module->process->is_sandboxed) {
    ep_thread_overwrite(id, shared);
    return 0;
  }
  uint32_t *tally = &calls_without_lane[id % EP_THREAD_SLOTS];
  uint32_t calls = __atomic_load_n(tally, __ATOMIC_RELAXED) + 1;
  __atomic_store_n(tally, calls, __ATOMIC_RELAXED);
  return calls % CALLS_FOR_EACH_TRY ? 0 : try_for_lane(module, calls, shared);
}

EP_HIDDEN intptr_t EP_CLAIM_THREAD(void) {
  struct ep_module *module = ep_this_module();
  // Before the module has loaded, there may not even be a thread pointer.
  bool is_counting = ep_is_counting(ep_module_peek(module));
  intptr_t shared = ep_bias_for_sharing();
  intptr_t bias = is_counting ? find_bias(module, shared) : 0;
  return bias ? bias : shared;
}
