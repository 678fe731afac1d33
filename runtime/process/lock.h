// The process lock; module/module.h says what it guards.
//
// It is not held across a fork. So a child may find it held by a thread that is
// gone, and then takes it over. What that thread was changing is repaired: the
// process's state here, and a module's by ep_module_catch_up.

#ifndef EVERPROF_PROCESS_LOCK_H
#define EVERPROF_PROCESS_LOCK_H

#include "process.h"

/// How many milliseconds to wait.
enum ep_patience { EP_NO_WAIT = 0, EP_USUAL_WAIT = 10000, EP_ANY_WAIT = -1 };

/// Signals must be held. Also fails if the wait would never end, as in a call
/// from within the runtime.
EP_PRIVATE bool ep_process_lock(struct ep_process *process,
                                enum ep_patience patience);
/// Takes it only if it is free, with no system call and no notice of forks.
EP_PRIVATE bool ep_process_try_lock(struct ep_process *process);
EP_PRIVATE void ep_process_unlock(struct ep_process *process);

/// Takes the lock again after letting it go in the middle of a call.
EP_PRIVATE void ep_process_relock(struct ep_process *process);

#endif
