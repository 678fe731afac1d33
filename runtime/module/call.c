#include "call.h"

#include "lifetime.h"

bool ep_call_begin(struct ep_call *call) {
  // Another module's constructor may call in before this one's has run.
  ep_load();
  struct ep_module *module = ep_this_module();
  call->process = module->process;
  if (!call->process)
    return false;
  ep_os_hold_signals(&call->held);
  if (!ep_process_lock(call->process, false)) {
    ep_os_restore_signals(&call->held);
    return false;
  }
  ep_module_catch_up(module);
  return true;
}

void ep_call_end(struct ep_call *call) {
  ep_process_unlock(call->process);
  ep_os_restore_signals(&call->held);
}

ep_error ep_ask_all(enum ep_verb verb) {
  struct ep_call call;
  if (!ep_call_begin(&call))
    return EP_BUSY;
  ep_error error = ep_process_ask(call.process, verb, NULL);
  ep_call_end(&call);
  return error;
}
