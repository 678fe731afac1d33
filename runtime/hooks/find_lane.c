// What code with thread counters calls to learn where its thread counts.
//
// While a process has one thread, that uses the module's lane. Later, a thread
// without a lane counts there atomically. It earns one by coming here, once
// that has taken about as long as making the lane will.

#include "../memory/thread_table.h"
#include "../module/call.h"
#include "../module/fork.h"
#include "../module/threads.h"
#include "quick_find.h"

/// A thread tries for a lane each time that it has come here so often.
enum { CALLS_FOR_EACH_TRY = 1 << 12 };

/// By the slot of the thread's ID. A race only changes when a thread tries.
EP_BULKY static uint32_t calls_without_lane[EP_THREAD_SLOTS];

struct request {
  uint32_t calls;
  bool may_add_lane;
  uint64_t half_bias; ///< That for sharing, until the thread has a lane.
};

static void take_lane(void *argument) {
  struct request *request = argument;
  struct ep_module *module = ep_this_module();
  uint32_t id = ep_thread_id();
  ep_module_begin(module);
  intptr_t bias = 0;
  ep_error error =
      ep_claim_for_thread(module, id, request->may_add_lane, &bias);
  // After any other error, the thread keeps the entry that says to share.
  if (!error || error == EP_BUSY)
    ep_thread_erase(id);
  if (!error)
    ep_thread_insert(id, request->half_bias = ep_half_bias(bias));
  if (error != EP_BUSY)
    __atomic_store_n(&calls_without_lane[id % EP_THREAD_SLOTS], 0,
                     __ATOMIC_RELAXED);
  ep_module_end(module);
}

static __attribute__((noinline)) void try_for_lane(void *argument) {
  enum { BYTES_WRITTEN_IN_ONE_CALL = 64 };
  struct request *request = argument;
  struct ep_module *module = ep_this_module();
  request->may_add_lane =
      request->calls >=
      ep_further_lane_size(&module->image) / BYTES_WRITTEN_IN_ONE_CALL;
  // To look for a dead thread's lane takes time too, so that is done ever more
  // seldom. To the child of a vfork, all threads would seem to be dead.
  if ((!request->may_add_lane && request->calls & (request->calls - 1)) ||
      ep_forks_may_share_memory(&module->process->forks))
    return;
  // Instrumented code that runs meanwhile, such as a signal handler, finds this
  // entry and does not come back here.
  uint32_t id = ep_thread_id();
  if (!ep_thread_insert(id, request->half_bias))
    return;
  struct ep_call call;
  if (ep_call_begin_now(&call)) {
    ep_process_call(call.process, take_lane, request);
    ep_call_end(&call);
  } else {
    ep_thread_erase(id);
  }
}

static __attribute__((noinline)) bool start_table(struct ep_module *module) {
  return !module->process->is_sandboxed &&
         !ep_forks_may_share_memory(&module->process->forks) &&
         ep_memory_use_thread_table();
}

static inline uint64_t find_in_table(struct ep_module *module,
                                     uint64_t shared) {
  ep_find_quickly(false);
  uint32_t id = ep_thread_id();
  const struct ep_thread_entry *entry = ep_thread_entry(id);
  if (entry)
    return entry->half_bias;
  if (module->process->is_sandboxed) {
    ep_thread_overwrite(id, shared);
    return shared;
  }
  uint32_t *tally = &calls_without_lane[id % EP_THREAD_SLOTS];
  struct request request = {.calls =
                                __atomic_load_n(tally, __ATOMIC_RELAXED) + 1,
                            .half_bias = shared};
  __atomic_store_n(tally, request.calls, __ATOMIC_RELAXED);
  if (request.calls % CALLS_FOR_EACH_TRY == 0)
    ep_os_call_keeping_vectors(try_for_lane, &request);
  return request.half_bias;
}

EP_HIDDEN __attribute__((used)) uint64_t EP_FIND_LANE(void) {
  struct ep_module *module = ep_this_module();
  // Before the module has loaded, there may not even be a thread pointer.
  if (ep_is_counting(ep_module_peek(module)) && ep_has_missed_fork(module))
    ep_os_call_keeping_vectors(ep_notice_fork, NULL);
  enum ep_state state = ep_module_peek(module);
  uint64_t half_bias =
      __atomic_load_n(&EP_THREADS.module_half_bias, __ATOMIC_ACQUIRE);
  if (!ep_is_counting(state))
    return half_bias | EP_SHARED_LANE;
  // It takes a call to start a thread, after which code asks again.
  if (!ep_os_has_threads() && !module->process->is_sandboxed) {
    if (state == EP_SHARING)
      return half_bias | EP_SHARED_LANE;
    EP_THREADS.is_alone = ep_os_single_thread_flag();
    ep_find_quickly(true);
    return half_bias;
  }
  return ep_has_thread_table() || start_table(module)
             ? find_in_table(module, half_bias | EP_SHARED_LANE)
             : half_bias | EP_SHARED_LANE;
}
