// A call into the runtime, from the API or from instrumented code.

#ifndef EVERPROF_CALL_H
#define EVERPROF_CALL_H

#include "module.h"

struct ep_call {
  struct ep_held_signals held;
  struct ep_process *process;
};

/// Loads this module if need be, holds signals back, and takes the process
/// lock. Fails, with no message, if it cannot have that within 10 seconds.
/// Otherwise ep_call_end must follow.
EP_PRIVATE bool ep_call_begin(struct ep_call *call);
/// The same, but fails at once if another thread has the lock.
EP_PRIVATE bool ep_call_begin_now(struct ep_call *call);
EP_PRIVATE void ep_call_end(struct ep_call *call);

// One of stock's functions reaches every module or, under
// EVERPROF_SCOPE=module, only this one. These go by that.

EP_PRIVATE ep_error ep_call_ask(struct ep_call *call, enum ep_verb verb,
                                void *argument);
/// The destination to change. Null, after a message, for want of memory.
EP_PRIVATE struct ep_destination *ep_call_destination(struct ep_call *call);
/// A whole call that only asks for one thing.
EP_PRIVATE ep_error ep_ask(enum ep_verb verb);

#endif
