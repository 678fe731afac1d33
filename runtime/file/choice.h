// Chooses a lane for a module in a file that is locked and indexed: a free one
// of its identity, or else a new one.

#ifndef EVERPROF_CHOICE_H
#define EVERPROF_CHOICE_H

#include "index.h"
#include "lane.h"

/// Whether the claimant has the lane with that lock already.
typedef bool ep_holds_lane(struct ep_file_id file, uint64_t lock);

/// `holds` may be null. Returns EP_FOREIGN if the file can take no more lanes
/// of this sort.
EP_PRIVATE ep_error ep_choose_lane(struct ep_lane *lane,
                                   const struct ep_image *image,
                                   struct ep_index *index, ep_holds_lane *holds,
                                   struct ep_span buffer);

#endif
