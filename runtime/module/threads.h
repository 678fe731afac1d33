// Gives a module's threads lanes, as far as the process's budget goes. This
// needs the process lock.

#ifndef EVERPROF_MODULE_THREADS_H
#define EVERPROF_MODULE_THREADS_H

#include "../file/bundle.h"
#include "module.h"

/// About how much a file grows by each lane after the module's first.
static inline size_t ep_further_lane_size(const struct ep_image *image) {
  return ep_suits_bundles(image)
             ? image->sections.records.size + image->counts_size
             : image->lane_size;
}

/// Sets `bias` to that of a lane for the calling thread, whose ID is `id`. It
/// never waits. EP_BUSY means that a later try may work.
EP_PRIVATE ep_error ep_claim_for_thread(struct ep_module *module, uint32_t id,
                                        bool may_add_lane, intptr_t *bias);

/// Gives the budget back what the module's threads have taken.
EP_PRIVATE void ep_refund_thread_lanes(struct ep_module *module);

#endif
