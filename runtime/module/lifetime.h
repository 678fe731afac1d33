// Loading and unloading a module. The back end calls these through the
// hooks of os.h.

#ifndef EVERPROF_LIFETIME_H
#define EVERPROF_LIFETIME_H

#include "module.h"

/// Loads this module, unless that has been begun. It takes the process lock.
/// Only for want of memory does the module end up in no process.
EP_PRIVATE void ep_load(void);

#endif
