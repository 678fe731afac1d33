// Which bytes of a profile file are locked, and for what. The runtime takes the
// locks, and the command looks at them. docs/format.md defines them.

#ifndef EVERPROF_LOCKS_H
#define EVERPROF_LOCKS_H

#include "../base/base.h"

// Locks lie far beyond the data: one byte for the file, then one for each
// place where a lane can start.
#define EP_FILE_LOCK (INT64_C(1) << 62)
#define EP_LANE_LOCKS (EP_FILE_LOCK + 1)
#define EP_NUM_LANE_LOCKS (INT64_C(1) << 32)
enum { EP_LANE_LOCK_UNIT = 4096 };

/// On Linux, where a mapping does not keep a file's locks, those of its lanes
/// are on this device instead.
#define EP_LOCK_DEVICE "/dev/zero"

/// The byte of EP_LOCK_DEVICE that stands for a file's EP_LANE_LOCKS.
static inline int64_t ep_device_lane_locks(uint64_t device, uint64_t inode) {
  return (int64_t)(ep_hash(ep_hash(0, device), inode) >> 34) *
         EP_NUM_LANE_LOCKS;
}

#endif
