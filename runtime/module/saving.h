// Making a module's counts permanent: at the program's request, and at the end.
// For a mapped module that is little more than a new baseline; a deferred one
// writes its counts here.
//
// These need the process lock, and a module that is started or EP_WAITING. Each
// first tries for a lane. Any error has been reported, but for want of memory,
// and leaves the counts that were not written for a later attempt. They let
// go of the lock while they write to a FILE.

#ifndef EVERPROF_SAVING_H
#define EVERPROF_SAVING_H

#include "module.h"

/// Puts the module's own counts in its file for good.
EP_PRIVATE ep_error ep_save(struct ep_module *module);
/// Has the counts so far in the file; or returns EP_NULL for the null device.
EP_PRIVATE ep_error ep_settle(struct ep_module *module);
/// Waits until the counts so far are on stable storage.
EP_PRIVATE ep_error ep_flush(struct ep_module *module);
/// Forgets the counts that have been made permanent.
EP_PRIVATE void ep_drop_saved(struct ep_module *module);
/// The last thing done with the counts, before the module is unloaded.
EP_PRIVATE void ep_save_at_end(struct ep_module *module);
/// In place of that, for a module with no counters. If no module has recorded
/// and this is the last, it leaves a profile that llvm-profdata can merge.
EP_PRIVATE void ep_leave_blank_profile(struct ep_module *module);

#endif
