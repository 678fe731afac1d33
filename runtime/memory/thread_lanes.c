#include "thread_lanes.h"

#include "thread_table.h"

static ep_error make_current(struct ep_thread_lanes *set,
                             struct ep_thread_lane *lane, bool is_hasty) {
  if (ep_writer_has_lane(&lane->writer) && lane->generation == set->generation)
    return EP_OK;
  EP_TRY(set->map_lane(&lane->writer, is_hasty));
  lane->generation = set->generation;
  return EP_OK;
}

ep_error ep_thread_lanes_follow(struct ep_thread_lanes *set) {
  bool mapped = ep_writer_has_lane(set->shared);
  ep_error first = EP_OK;
  for (size_t i = 0; i < set->count; ++i) {
    struct ep_thread_lane *lane = &set->lanes[i];
    ep_error error = EP_OK;
    if (mapped && (lane->owner || ep_writer_has_lane(&lane->writer)))
      error = make_current(set, lane, false);
    else if (!mapped)
      error = ep_writer_detach(&lane->writer, set->image);
    first = first ? first : error;
  }
  // Threads that had to share may have better luck now.
  if (mapped && ep_has_thread_table())
    ep_thread_erase_all(EP_SHARED_LANE);
  return first;
}

void ep_thread_lanes_gather(struct ep_thread_lanes *set) {
  for (size_t i = 0; i < set->count; ++i) {
    struct ep_writer *writer = &set->lanes[i].writer;
    if (ep_writer_has_lane(writer))
      ep_writer_gather(writer, set->image);
    else
      ep_writer_transfer(writer, set->image, EP_MOVE,
                         set->shared->mapping.counts);
  }
}

ep_error ep_thread_lanes_sync(const struct ep_thread_lanes *set) {
  for (size_t i = 0; i < set->count; ++i)
    EP_TRY(ep_writer_sync(&set->lanes[i].writer, set->image));
  return EP_OK;
}

void ep_thread_lanes_transfer(struct ep_thread_lanes *set,
                              enum ep_transfer_mode mode, uint8_t *to) {
  for (size_t i = 0; i < set->count; ++i) {
    struct ep_writer *writer = &set->lanes[i].writer;
    if (ep_writer_has_lane(writer))
      ep_writer_transfer(writer, set->image, mode, to);
  }
}

void ep_thread_lanes_forked(struct ep_thread_lanes *set) {
  if (!ep_has_thread_table())
    return;
  ep_thread_erase_all(0);
  // Code looks its lane up again after the call that has forked. The memory
  // stays for code that a signal handler has interrupted to fork.
  for (size_t i = 0; i < set->count; ++i) {
    struct ep_thread_lane *lane = &set->lanes[i];
    lane->owner = 0;
    ep_writer_forget(&lane->writer, set->image);
    ep_writer_detach(&lane->writer, set->image);
  }
}

void ep_thread_lanes_free(struct ep_thread_lanes *set) {
  if (ep_has_thread_table())
    ep_thread_erase_all(0);
  for (size_t i = 0; i < set->count; ++i)
    ep_writer_free(&set->lanes[i].writer, set->image);
  ep_os_free(set->lanes, set->capacity * sizeof *set->lanes);
  set->count = 0;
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

/// The thread's own lane, a free one, or null.
static struct ep_thread_lane *find_lane(struct ep_thread_lanes *set,
                                        uint32_t id) {
  for (size_t i = 0; i < set->count; ++i)
    if (set->lanes[i].owner == id)
      return &set->lanes[i];
  // libc has given this thread the place of one that is dead.
  for (size_t i = 0; i < set->count; ++i)
    if (set->lanes[i].thread == ep_os_thread() &&
        release_if_dead(&set->lanes[i]))
      return &set->lanes[i];
  // Short-lived threads tend to take turns in the lane that was last given out.
  for (size_t i = 0; i < set->count; ++i) {
    size_t next = (set->last_given + i) % set->count;
    if (release_if_dead(&set->lanes[next]))
      return &set->lanes[set->last_given = next];
  }
  return NULL;
}

/// The place for one more lane, which is not yet counted; or null.
static struct ep_thread_lane *prepare_lane(struct ep_thread_lanes *set) {
  EP_ASSERT(set->count < set->capacity);
  if (!set->lanes)
    set->lanes = ep_os_allocate(set->capacity * sizeof *set->lanes);
  if (!set->lanes)
    return NULL;
  set->lanes[set->count] =
      (struct ep_thread_lane){.writer.shared = set->shared};
  return &set->lanes[set->last_given = set->count];
}

ep_error ep_thread_lanes_claim(struct ep_thread_lanes *set, uint32_t id,
                               bool may_add, intptr_t *bias) {
  EP_ASSERT(ep_has_thread_table() && id);
  struct ep_thread_lane *lane = find_lane(set, id);
  if (!lane && !may_add)
    return EP_TOO_BIG;
  if (!lane && !(lane = prepare_lane(set)))
    return EP_NO_MEMORY;
  ep_error error = lane->owner == id ? EP_OK
                   : ep_writer_has_lane(set->shared)
                       ? make_current(set, lane, true)
                       : EP_NO_MAP;
  if (lane == set->lanes + set->count && lane->writer.mapping.counts)
    ++set->count;
  EP_TRY(lane->writer.borrowed ? EP_NO_MAP : error);
  lane->owner = id;
  lane->thread = ep_os_thread();
  *bias = ep_writer_bias(&lane->writer, set->image, EP_COUNTERS);
  return EP_OK;
}
