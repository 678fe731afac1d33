// How the counts of a module get from a staging file to the default profile;
// see file/staging.h. These need the process lock.

#ifndef EVERPROF_HANDOVER_H
#define EVERPROF_HANDOVER_H

#include "module.h"

/// ep_save, after which the program finds the counts under the name it knows.
EP_PRIVATE ep_error ep_save_by_name(struct ep_module *module);

/// For a module that is finished: gives up any lanes that it still has, and
/// hands the file over if they were the last.
EP_PRIVATE void ep_hand_over(struct ep_module *module);

#endif
