// The functions that instrumented code calls to profile values. Those take no
// lock and make no system call. The functions here, which tell them where to
// count, need the process lock.

#ifndef EVERPROF_VALUE_HOOKS_H
#define EVERPROF_VALUE_HOOKS_H

#include "../profile/image.h"

/// Has them count in `counts`, and adds the values that they have seen so far.
/// Fails only for want of memory.
EP_PRIVATE ep_error ep_value_hooks_start(const struct ep_image *image,
                                         uint8_t *counts);
/// Whether they saw more values before that than they had room for.
EP_PRIVATE bool ep_value_hooks_lost_some(void);

/// Has them count in `counts` from now on, if they have been started.
EP_PRIVATE void ep_value_hooks_move(const struct ep_image *image,
                                    uint8_t *counts);

/// No thread may be in one of them. Later values are not recorded.
EP_PRIVATE void ep_value_hooks_stop(void);

#endif
