// A module with hit counters shares one lane with every other process, and no
// one can tell whose a hit is. So a hit is never taken out of a file, unless
// this process has been the lane's only writer.

#ifndef EVERPROF_HITS_H
#define EVERPROF_HITS_H

#include "module.h"

/// Notes who else is writing to the lane that the module has just mapped.
EP_PRIVATE void ep_hits_note_lane(struct ep_module *module,
                                  const struct ep_lane *lane);

/// Drops the hits that are certainly the module's own, and not yet permanent.
/// It needs the process lock, and a module with hit counters.
EP_PRIVATE void ep_drop_own_hits(struct ep_module *module);

/// Leaves the lane blank, so that every hit from now on shows. What it holds
/// goes to a second lane of the file. It needs the same.
EP_PRIVATE void ep_set_hits_aside(struct ep_module *module);

#endif
