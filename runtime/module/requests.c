#include "requests.h"

#include "exchange.h"
#include "fork.h"
#include "handover.h"
#include "hits.h"
#include "recording.h"
#include "saving.h"

static void reset(struct ep_module *module) {
  if (module->image.has_hits)
    ep_drop_own_hits(module);
  ep_memory_transfer(&module->memory, EP_MOVE, NULL);
  ep_drop_saved(module);
  if (module->state == EP_WAITING_DUMPED)
    ep_module_enter(module, EP_WAITING);
  else if (module->state == EP_DUMPED)
    ep_recording_follow(module);
  if (module->image.has_hits)
    ep_set_hits_aside(module);
}

static ep_error discard(struct ep_module *module) {
  bool waits =
      module->state == EP_WAITING || module->state == EP_WAITING_DUMPED;
  if (module->image.has_hits)
    ep_drop_own_hits(module);
  ep_error error = ep_memory_detach(&module->memory);
  if (!error)
    ep_module_enter(module, waits ? EP_WAITING_DUMPED : EP_DUMPED);
  else if (ep_is_started(module->state))
    ep_module_enter(module, ep_recording_state(module));
  return error;
}

/// Takes a step that starts a waiting module, unless its counts are dumped.
static ep_error start_and(ep_error (*step)(struct ep_module *),
                          struct ep_module *module) {
  if (module->state == EP_WAITING_DUMPED)
    ep_module_enter(module, EP_DUMPED);
  return module->state == EP_DUMPED ? EP_OK : step(module);
}

static enum everprof_state public_state(enum ep_state state) {
  switch (state) {
  case EP_WAITING:
    return EVERPROF_WAITING;
  case EP_MAPPED:
    return EVERPROF_RECORDING;
  case EP_SHARING:
    return EVERPROF_SHARING;
  case EP_DEFERRED:
    return EVERPROF_DEFERRED;
  case EP_WAITING_DUMPED:
  case EP_DUMPED:
  case EP_DISCARDING:
    return EVERPROF_DISCARDING;
  default:
    return EVERPROF_FAILED;
  }
}

static void describe_module(const struct ep_module *module,
                            struct ep_description *description) {
  if (description->modules) {
    struct ep_listed_module *entry = &description->modules[description->count];
    entry->state = public_state(module->state);
    entry->identity = module->image.identity;
    struct ep_text text = EP_TEXT(entry->path);
    ep_text_add(&text, module->image.path);
    text = EP_TEXT(entry->profile);
    ep_text_add(&text, module->profile);
  }
  ++description->count;
}

/// The answers of a module that has no counts.
static ep_error decline(struct ep_module *module, enum ep_verb verb,
                        void *argument) {
  if (verb == EP_HAND_OVER)
    ep_hand_over(module);
  if (verb == EP_CHECK)
    return EP_NULL;
  if (module->state != EP_REFUSED)
    return EP_OK;
  if (verb == EP_DESCRIBE)
    describe_module(module, argument);
  return verb == EP_SAVE || verb == EP_FLUSH ? EP_FOREIGN : EP_OK;
}

static ep_error answer(struct ep_module *module, enum ep_verb verb,
                       void *argument) {
  switch (verb) {
  case EP_START:
    module->has_left_stdio = false;
    return start_and(ep_recording_follow, module);
  case EP_RESTORE:
    return ep_is_started(module->state) ? ep_recording_follow(module) : EP_OK;
  case EP_CHECK:
    if (!ep_writer_has_lane(&module->memory.writer))
      return EP_NULL;
    return ep_lane_is_lost(module) ? EP_MISSING : EP_OK;
  case EP_RESET:
    reset(module);
    break;
  case EP_SAVE:
    return start_and(ep_save_by_name, module);
  case EP_DISCARD:
    return discard(module);
  case EP_SETTLE:
    return ep_is_started(module->state) ? ep_settle(module) : EP_OK;
  case EP_FLUSH:
    return start_and(ep_flush, module);
  case EP_FORKED:
    ep_adopt_child(module);
    break;
  case EP_HAND_OVER:
    break;

  case EP_EXPORT:
    return ep_export_counts(module, argument);
  case EP_IMPORT:
    return ep_import_counts(module, argument);
  case EP_DESCRIBE:
    describe_module(module, argument);
    break;
  }
  return EP_OK;
}

ep_error ep_perform(enum ep_verb verb, void *argument) {
  struct ep_module *module = ep_this_module();
  ep_module_begin(module);
  ep_error error = ep_is_counting(module->state)
                       ? answer(module, verb, argument)
                       : decline(module, verb, argument);
  ep_module_end(module);
  return error;
}
