// Keeps a module's counts in the file that they are meant for, and tells the
// user when it cannot. Everything here needs the process lock.

#ifndef EVERPROF_RECORDING_H
#define EVERPROF_RECORDING_H

#include "module.h"

/// Expands the module's pattern into the process's work space.
EP_PRIVATE const struct ep_name *ep_recording_name(struct ep_module *module);

/// Maps a lane of the current destination, unless one is mapped. If that cannot
/// be had, the counts stay where they are; if the destination can be written
/// but not mapped, they go to private memory.
EP_PRIVATE ep_error ep_recording_follow(struct ep_module *module);

/// Maps one more lane of the file that the module is recording in.
EP_PRIVATE ep_error ep_recording_map_another(struct ep_module *module,
                                             struct ep_writer *writer);

/// ep_writer_detach and ep_writer_transfer, for all the module's writers.
EP_PRIVATE ep_error ep_recording_detach(struct ep_module *module);
EP_PRIVATE void ep_recording_transfer(struct ep_module *module,
                                      enum ep_transfer_mode mode, uint8_t *to);

/// Whether an error of ep_recording_follow leaves the destination writable.
EP_PRIVATE bool ep_recording_is_deferred(ep_error error);

/// Whether the file with the module's lane has lost its name.
EP_PRIVATE bool ep_recording_is_lost(const struct ep_module *module);

/// Makes the module's own counts permanent.
EP_PRIVATE ep_error ep_recording_save(struct ep_module *module);
EP_PRIVATE ep_error ep_recording_flush(struct ep_module *module);
/// The last thing done before the module is unloaded.
EP_PRIVATE void ep_recording_finish(struct ep_module *module);

#endif
