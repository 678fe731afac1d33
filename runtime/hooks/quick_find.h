#ifndef EVERPROF_QUICK_FIND_H
#define EVERPROF_QUICK_FIND_H

#include "../base/base.h"

/// Has later look-ups first try EP_THREADS.is_alone, or else the thread table.
EP_PRIVATE void ep_find_quickly(bool is_alone);

#endif
