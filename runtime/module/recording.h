// Keeps a module's counts in the file that they are meant for, and tells the
// user when it cannot. Everything here needs the process lock.

#ifndef EVERPROF_RECORDING_H
#define EVERPROF_RECORDING_H

#include "claim.h"

/// Maps a lane of the wanted file, unless one is mapped, and takes the module's
/// own counts there. If no lane can be had, they stay where they are; if the
/// file can be written but not mapped, they go to private memory. Any error has
/// been reported. Whatever happens, the module is then in a started state.
EP_PRIVATE ep_error ep_recording_follow(struct ep_module *module);

/// The two halves of that, for a module that has more to do between them. The
/// second gives the started state that fits the module's memory.
EP_PRIVATE ep_error ep_recording_switch(struct ep_module *module);
EP_PRIVATE enum ep_state ep_recording_state(const struct ep_module *module);

/// For a forked child that shares its parent's lane: maps another in the same
/// file, until the next ep_recording_follow. If it cannot, it says nothing.
EP_PRIVATE void ep_recording_stay_with_parent(struct ep_module *module);

/// This module's ep_lane_mapper.
EP_PRIVATE ep_error ep_recording_map_thread_lane(struct ep_writer *writer,
                                                 bool is_hasty);

/// Says that the counts cannot go to `name`, and where they are instead.
EP_PRIVATE void ep_report_failure(struct ep_module *module,
                                  const struct ep_name *name, ep_error error);

#endif
