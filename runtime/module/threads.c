#include "threads.h"

#include "../memory/thread_table.h"
#include "recording.h"

extern EP_HIDDEN intptr_t EP_COUNTER_BIAS;

static intptr_t bias_of(const struct ep_module *module,
                        const struct ep_thread_lane *lane) {
  return ep_writer_bias(&lane->writer, &module->image, EP_COUNTERS);
}

static bool is_current(const struct ep_module *module,
                       const struct ep_thread_lane *lane) {
  return ep_writer_has_lane(&lane->writer) &&
         lane->generation == module->generation;
}

static ep_error make_current(struct ep_module *module,
                             struct ep_thread_lane *lane) {
  if (is_current(module, lane))
    return EP_OK;
  EP_TRY(ep_recording_map_another(module, &lane->writer));
  lane->generation = module->generation;
  return EP_OK;
}

ep_error ep_threads_follow(struct ep_module *module) {
  const struct ep_image *image = &module->image;
  bool mapped = ep_writer_has_lane(&module->writer);
  ep_error first = EP_OK;
  for (size_t i = 0; i < module->num_thread_lanes; ++i) {
    struct ep_thread_lane *lane = &module->thread_lanes[i];
    ep_error error = EP_OK;
    if (mapped && (lane->owner || ep_writer_has_lane(&lane->writer)))
      error = make_current(module, lane);
    else if (!mapped)
      error = ep_writer_detach(&lane->writer, image);
    first = first ? first : error;
  }
  // Threads that had to share may have better luck now.
  if (mapped && module->has_threads)
    ep_thread_erase_all(EP_SHARED_LANE);
  return first;
}

void ep_threads_gather(struct ep_module *module) {
  for (size_t i = 0; i < module->num_thread_lanes; ++i) {
    struct ep_writer *writer = &module->thread_lanes[i].writer;
    if (ep_writer_has_lane(writer))
      ep_writer_gather(writer, &module->image);
    else
      ep_writer_transfer(writer, &module->image, EP_MOVE,
                         module->writer.mapping.counts);
  }
}

ep_error ep_threads_sync(const struct ep_module *module) {
  for (size_t i = 0; i < module->num_thread_lanes; ++i)
    EP_TRY(ep_writer_sync(&module->thread_lanes[i].writer, &module->image));
  return EP_OK;
}

void ep_threads_transfer(struct ep_module *module, enum ep_transfer_mode mode,
                         uint8_t *to) {
  for (size_t i = 0; i < module->num_thread_lanes; ++i) {
    struct ep_writer *writer = &module->thread_lanes[i].writer;
    if (ep_writer_has_lane(writer))
      ep_writer_transfer(writer, &module->image, mode, to);
  }
}

void ep_threads_forked(struct ep_module *module) {
  if (!module->has_threads)
    return;
  ep_thread_erase_all(0);
  // The thread that forked has a new ID, but its frames hold its old bias. The
  // other threads are gone, though a suspended fiber may hold theirs.
  for (size_t i = 0; i < module->num_thread_lanes; ++i) {
    struct ep_thread_lane *lane = &module->thread_lanes[i];
    bool survives = lane->owner == module->process->forking_thread;
    lane->owner = survives ? ep_thread_id() : 0;
    ep_writer_forget(&lane->writer, &module->image);
    if (!survives)
      ep_writer_detach(&lane->writer, &module->image);
  }
}

static size_t lanes_size(const struct ep_module *module) {
  return module->process->destination.max_thread_lanes *
         sizeof *module->thread_lanes;
}

void ep_threads_free(struct ep_module *module) {
  if (module->has_threads)
    ep_thread_erase_all(0);
  for (size_t i = 0; i < module->num_thread_lanes; ++i)
    ep_writer_free(&module->thread_lanes[i].writer, &module->image);
  ep_os_free(module->thread_lanes, lanes_size(module));
  module->num_thread_lanes = 0;
}

static bool release_if_dead(struct ep_thread_lane *lane) {
  if (lane->owner && !ep_os_thread_lives(lane->owner)) {
    ep_thread_erase(lane->owner);
    // A new thread may have got the dead one's ID, and seen its entry just now.
    if (!ep_os_thread_lives(lane->owner))
      lane->owner = 0;
  }
  return !lane->owner;
}

static struct ep_thread_lane *find_lane(struct ep_module *module, uint32_t id) {
  size_t count = module->num_thread_lanes;
  for (size_t i = 0; i < count; ++i)
    if (module->thread_lanes[i].owner == id)
      return &module->thread_lanes[i];
  // Short-lived threads tend to take turns in the lane that was last given out.
  for (size_t i = 0; i < count; ++i) {
    size_t next = (module->last_thread_lane + i) % count;
    if (release_if_dead(&module->thread_lanes[next]))
      return &module->thread_lanes[module->last_thread_lane = next];
  }

  if (count == module->process->destination.max_thread_lanes)
    return NULL;
  if (!module->thread_lanes)
    module->thread_lanes = ep_os_allocate(lanes_size(module));
  if (!module->thread_lanes)
    return NULL;
  module->thread_lanes[count].writer.shared = &module->writer;
  return &module->thread_lanes[module->last_thread_lane = count];
}

/// Returns 0 if the thread is to share.
static intptr_t claim_thread_lane(struct ep_module *module, uint32_t id) {
  struct ep_thread_lane *lane = find_lane(module, id);
  if (!lane)
    return 0;
  bool usable = lane->owner == id || (ep_writer_has_lane(&module->writer) &&
                                      !make_current(module, lane));
  if (lane == module->thread_lanes + module->num_thread_lanes &&
      lane->writer.mapping.counts)
    ++module->num_thread_lanes;
  if (!usable || ep_writer_is_borrowing(&lane->writer))
    return 0;
  lane->owner = id;
  return bias_of(module, lane);
}

/// Finds where libc keeps the thread's ID, the first time that it is needed.
static bool knows_thread_ids(struct ep_module *module) {
  static bool hopeless;
  if (__atomic_load_n(&module->has_threads, __ATOMIC_ACQUIRE))
    return true;
  intptr_t offset;
  if (__atomic_load_n(&hopeless, __ATOMIC_RELAXED) ||
      !ep_os_find_thread_id(&offset)) {
    __atomic_store_n(&hopeless, true, __ATOMIC_RELAXED);
    return false;
  }
  __atomic_store_n(&EP_THREADS.id_offset, offset, __ATOMIC_RELAXED);
  __atomic_store_n(&module->has_threads, true, __ATOMIC_RELEASE);
  return true;
}

EP_HIDDEN intptr_t EP_CLAIM_THREAD(void) {
  struct ep_module *module = ep_this_module();
  // Before the module has started, even libc may be out of reach.
  bool started =
      __atomic_load_n(&module->phase, __ATOMIC_ACQUIRE) >= EP_WAITING;
  intptr_t shared = EP_COUNTER_BIAS | EP_SHARED_LANE;
  if (!started || !knows_thread_ids(module))
    return shared;
  uint32_t id = ep_thread_id();
  intptr_t *entry = ep_thread_entry(id);
  if (entry)
    return *entry;

  // Instrumented code that runs meanwhile, such as a signal handler or the
  // program's own malloc, finds this entry and does not come back here.
  if (!ep_thread_insert(id, shared))
    return shared;
  struct ep_call call;
  if (ep_process_is_forking(module->process) || !ep_call_begin(&call)) {
    ep_thread_erase(id); // Try again at the next function.
    return shared;
  }
  intptr_t bias =
      module->phase >= EP_WAITING ? claim_thread_lane(module, id) : 0;
  if (bias) {
    ep_thread_erase(id);
    ep_thread_insert(id, bias);
  }
  ep_call_end(&call);
  return bias ? bias : shared;
}
