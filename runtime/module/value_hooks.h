// The functions that instrumented code calls to profile values.

#ifndef EVERPROF_VALUE_HOOKS_H
#define EVERPROF_VALUE_HOOKS_H

#include "module.h"

/// Has them count in the module's mapping, and adds what they saw before.
EP_PRIVATE ep_error ep_value_hooks_start(struct ep_module *module);
/// Has them count where the mapping is now.
EP_PRIVATE void ep_value_hooks_follow(struct ep_module *module);
EP_PRIVATE void ep_value_hooks_stop(struct ep_module *module);

#endif
