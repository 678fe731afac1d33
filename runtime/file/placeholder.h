// A placeholder hides a lane from LLVM's reader while the lane is being
// written.
//
// One torn profile would make the whole file unreadable. A placeholder is a
// tiny profile whose only value block claims to reach to the end of the new
// lane. It goes down in one small write, which a kill cannot tear, and one more
// such write replaces it with the start of the finished lane.

#ifndef EVERPROF_PLACEHOLDER_H
#define EVERPROF_PLACEHOLDER_H

#include "../os/os.h"

enum { EP_PLACEHOLDER_SIZE = 512 };

/// A value block's size has 32 bits.
#define EP_PLACEHOLDER_MAX_LENGTH UINT64_C(0xffffffff)

/// Hides `length` bytes from `offset`, a multiple of the page size. All but
/// the first EP_PLACEHOLDER_SIZE of them must exist.
EP_PRIVATE ep_error ep_placeholder_write(const struct ep_file *file,
                                         uint64_t offset, uint64_t version,
                                         uint64_t length);

#endif
