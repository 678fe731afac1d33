// The lanes of a whole profile, and who is writing to them. Only a bundle has
// more than one. A profile of stock's counts as one that has no writer.

#ifndef EVERPROF_PROFILE_LANES_H
#define EVERPROF_PROFILE_LANES_H

#include "chunks.h"

/// At least 1. Each has the same number of records.
uint64_t count_lanes(struct reader *reader, const struct ep_profile *profile);

/// The profile's length, less the room for lanes that are yet to come.
uint64_t size_in_use(struct reader *reader, const struct ep_profile *profile);

/// Offsets in the file.
struct lane_place {
  uint64_t counters, writer, lock;
};

/// The profile must have a label.
struct lane_place place_of_lane(struct reader *reader,
                                const struct ep_profile *profile,
                                uint64_t number);

/// `status` is that of the file.
bool is_lane_locked(int fd, const struct stat *status, struct lane_place place);

struct lane {
  uint32_t pid;    ///< Of its last writer.
  bool is_live;    ///< A process on this machine is recording in it.
  bool is_crowded; ///< Its last writer ran out of lanes for threads.
};

struct lane read_lane(struct reader *reader, const struct ep_profile *profile,
                      uint64_t number);

/// Whether any of them is live.
bool is_live(struct reader *reader, const struct ep_profile *profile);

#endif
