#include "lanes.h"

#include "format/locks.h"

#include <fcntl.h>

static uint64_t read_label_word(struct reader *reader,
                                const struct ep_profile *profile,
                                size_t offset) {
  return ep_load64(
      peek(reader, profile->offset + ep_label_offset(profile) + offset, 8));
}

struct shape {
  uint64_t lanes, capacity;
};

/// A bundle whose label makes no sense is taken for a single lane.
static struct shape shape_of(struct reader *reader,
                             const struct ep_profile *profile) {
  struct shape single = {1, 1};
  if (profile->label.role != EP_BUNDLE)
    return single;
  uint64_t records = profile->header.num_records;
  uint64_t capacity = read_label_word(
      reader, profile, offsetof(struct ep_bundle_label, capacity));
  uint64_t each = read_label_word(
      reader, profile, offsetof(struct ep_bundle_label, records_each));
  return records && each && records % each == 0 && records / each <= capacity &&
                 capacity <= EP_MAX_BUNDLE_LANES
             ? (struct shape){records / each, capacity}
             : single;
}

uint64_t count_lanes(struct reader *reader, const struct ep_profile *profile) {
  return shape_of(reader, profile).lanes;
}

uint64_t size_in_use(struct reader *reader, const struct ep_profile *profile) {
  struct shape shape = shape_of(reader, profile);
  uint64_t each =
      (profile->layout.names - profile->layout.records) / shape.capacity;
  return profile->length - (shape.capacity - shape.lanes) * each;
}

static bool is_locked(int fd, int64_t byte) {
  struct flock range = {.l_type = F_WRLCK, .l_start = byte, .l_len = 1};
  return !fcntl(fd, F_OFD_GETLK, &range) && range.l_type != F_UNLCK;
}

bool is_lane_locked(int fd, const struct stat *status,
                    struct lane_place place) {
  static gsize device_plus_2; // GLib keeps 0 for itself.
  if (g_once_init_enter(&device_plus_2))
    g_once_init_leave(&device_plus_2,
                      open(EP_LOCK_DEVICE, O_RDONLY | O_CLOEXEC) + 2);
  int64_t lane = (int64_t)(place.lock / EP_LANE_LOCK_UNIT);
  return is_locked(fd, EP_LANE_LOCKS + lane) ||
         is_locked((int)device_plus_2 - 2,
                   ep_device_lane_locks(status->st_dev, status->st_ino) + lane);
}

struct lane_place place_of_lane(struct reader *reader,
                                const struct ep_profile *profile,
                                uint64_t number) {
  const struct ep_layout *layout = &profile->layout;
  uint64_t label = profile->offset + ep_label_offset(profile),
           counters = profile->offset + layout->counters;
  if (profile->label.role != EP_BUNDLE)
    return (struct lane_place){
        counters, label + offsetof(struct ep_label, writer), profile->offset};
  counters += number * ((layout->bitmap - layout->counters) /
                        shape_of(reader, profile).capacity);
  return (struct lane_place){counters,
                             label + offsetof(struct ep_bundle_label, writers) +
                                 number * sizeof(uint64_t),
                             counters};
}

struct lane read_lane(struct reader *reader, const struct ep_profile *profile,
                      uint64_t number) {
  const struct ep_layout *layout = &profile->layout;
  if (profile->label.role != EP_LANE && profile->label.role != EP_BUNDLE)
    return (struct lane){0};
  struct lane_place place = place_of_lane(reader, profile, number);
  uint64_t writer = ep_load64(peek(reader, place.writer, sizeof writer));
  ep_crowded_mark mark = ep_load64(peek(
      reader, profile->offset + layout->counters - sizeof mark, sizeof mark));
  return (struct lane){(uint32_t)writer,
                       is_lane_locked(reader->fd, &reader->status, place),
                       mark && mark == writer};
}

bool is_live(struct reader *reader, const struct ep_profile *profile) {
  for (uint64_t i = 0; i < count_lanes(reader, profile); ++i)
    if (read_lane(reader, profile, i).is_live)
      return true;
  return false;
}
