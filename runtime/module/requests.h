// One module's part in a call that reaches the whole process.

#ifndef EVERPROF_REQUESTS_H
#define EVERPROF_REQUESTS_H

#include "module.h"

/// This module's ep_member.perform. It may be in any state.
EP_PRIVATE ep_error ep_perform(enum ep_verb verb, void *argument);

#endif
