#include "call.h"

#include "lifetime.h"
#include "requests.h"

static bool begin_call(struct ep_call *call, enum ep_patience patience) {
  // Another module's constructor may call in before this one's has run.
  ep_load();
  struct ep_module *module = ep_this_module();
  call->process = module->process;
  if (!call->process)
    return false;
  ep_os_hold_signals(&call->held);
  if (!ep_process_lock(call->process, patience)) {
    ep_os_restore_signals(&call->held);
    return false;
  }
  ep_module_catch_up(module);
  return true;
}

bool ep_call_begin(struct ep_call *call) {
  return begin_call(call, EP_USUAL_WAIT);
}

bool ep_call_begin_now(struct ep_call *call) {
  return begin_call(call, EP_NO_WAIT);
}

void ep_call_end(struct ep_call *call) {
  ep_process_unlock(call->process);
  ep_os_restore_signals(&call->held);
}

ep_error ep_call_ask(struct ep_call *call, enum ep_verb verb, void *argument) {
  return call->process->has_module_scope
             ? ep_perform(verb, argument)
             : ep_process_ask(call->process, verb, argument);
}

struct ep_destination *ep_call_destination(struct ep_call *call) {
  struct ep_module *module = ep_this_module();
  if (!call->process->has_module_scope ||
      module->destination != &call->process->destination)
    return module->destination;
  struct ep_destination *copy = ep_os_allocate(sizeof *copy);
  if (!copy) {
    ep_say(&call->process->log,
           (struct ep_message){module->placement.path, NULL, EP_NO_MEMORY},
           "cannot change where it records");
    return NULL;
  }
  *copy = *module->destination;
  return module->destination = copy;
}

ep_error ep_ask(enum ep_verb verb) {
  struct ep_call call;
  if (!ep_call_begin(&call))
    return EP_BUSY;
  ep_error error = ep_call_ask(&call, verb, NULL);
  ep_call_end(&call);
  return error;
}
