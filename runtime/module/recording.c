#include "recording.h"

#include "hits.h"

/// Whether the program has renamed, removed or emptied the file that the saved
/// counts were written to. Another FILE is no sign of that.
static bool are_saved_counts_lost(const struct ep_module *module,
                                  const struct ep_name *name,
                                  const struct ep_lane *lane) {
  if (!module->saved || module->saved_for != ep_hash_string(0, name->path))
    return false;
  return ep_same_file(module->saved_in, lane->file.id)
             ? lane->is_first
             : !module->destination->stdio;
}

/// Makes them the module's own again, so that the next write has them, as
/// stock's would.
static void take_back_saved(struct ep_module *module) {
  ep_transfer(&module->image, (struct ep_transfer){
                                  EP_MOVE, module->memory.writer.mapping.counts,
                                  module->saved, NULL});
}

/// Claims a lane, and maps it for the module's writer.
static ep_error map_new_lane(struct ep_module *module,
                             const struct ep_name *name, bool *lacks_saved) {
  struct ep_claim claim;
  EP_TRY(ep_claim_lane(module, name, true, &claim));
  *lacks_saved = are_saved_counts_lost(module, name, &claim.lane);
  ep_error error = claim.lane.file.lockless ? EP_NO_LOCKS
                   : module->destination->refuses_mapping ||
                           module->has_left_stdio || module->skips_staging
                       ? EP_NO_MAP
                       : ep_writer_attach(&module->memory.writer,
                                          &module->image, &claim.lane);
  // The mapping does not depend on the descriptor, or on how it closes.
  ep_os_close(&claim.lane.file);
  if (!error || ep_calls_for_deferring(error))
    ep_remember_file(module, name, &claim);
  if (!error && module->image.has_hits)
    ep_hits_note_lane(module, &claim.lane);
  return error;
}

static ep_error map_further_lane(struct ep_module *module,
                                 struct ep_writer *writer, bool is_hasty) {
  struct ep_claim claim;
  EP_TRY(ep_claim_further_lane(module, is_hasty, &claim));
  ep_error error = ep_writer_attach(writer, &module->image, &claim.lane);
  ep_os_close(&claim.lane.file);
  return error;
}

ep_error ep_recording_map_thread_lane(struct ep_writer *writer, bool is_hasty) {
  struct ep_module *module = ep_this_module();
  return module->memory.writer.borrowed
             ? EP_NO_MAP
             : map_further_lane(module, writer, is_hasty);
}

static ep_error bring_threads(struct ep_module *module,
                              const struct ep_name *name) {
  ep_error error = ep_memory_follow(&module->memory);
  if (error)
    ep_say(&module->process->log, ep_about(module, name, error),
           "the counts of some threads cannot go to '%s'", name->path);
  return error;
}

void ep_recording_stay_with_parent(struct ep_module *module) {
  if (!map_further_lane(module, &module->memory.writer, false))
    bring_threads(module, ep_wanted_name(module));
  ep_module_enter(module, ep_recording_state(module));
}

void ep_report_failure(struct ep_module *module, const struct ep_name *name,
                       ep_error error) {
  struct ep_log *log = &module->process->log;
  struct ep_message message = ep_about(module, name, error);
  if (!ep_writer_has_lane(&module->memory.writer) || ep_lane_is_lost(module))
    ep_say(log, message, "cannot record in '%s'", name->path);
  else if (module->memory.writer.borrowed)
    ep_say(log, message,
           "a forked child shares its parent's counters, which can lose counts "
           "to races, because it cannot record in '%s'",
           name->path);
  else
    ep_say(log, message, "counts stay in '%s' and cannot go to '%s'",
           module->profile, name->path);
}

static void report_status(struct ep_module *module,
                          const struct ep_name *name) {
  const struct ep_destination *destination = module->destination;
  struct ep_log *log = &module->process->log;
  ep_error error = module->status;
  if (!error && destination->verbose)
    ep_say(log,
           (struct ep_message){module->image.path, module->image.path, EP_OK},
           "recording in '%s'", module->profile);
  if (!error || error == EP_NULL)
    return;
  if (!ep_calls_for_deferring(error))
    ep_report_failure(module, name, error);
  else if (!destination->stdio && !destination->refuses_mapping &&
           !module->skips_staging)
    ep_say(log, ep_about(module, name, error),
           "a kill would lose the counts, since '%s' is written only at exit",
           error == EP_STREAM ? name->path : module->profile);
}

ep_error ep_recording_switch(struct ep_module *module) {
  const struct ep_name *name = ep_wanted_name(module);
  if (ep_has_right_lane(module, name))
    return module->status = EP_OK;

  // Nothing may touch a FILE that has been closed, so go back to the name.
  if (ep_destination_is_closed(module->destination)) {
    module->destination->stdio = NULL;
    name = ep_wanted_name(module);
  }
  module->has_left_stdio &= module->destination->stdio != NULL;

  bool lacks_saved = false;
  ep_error error = map_new_lane(module, name, &lacks_saved);
  if (ep_calls_for_deferring(error) || error == EP_NULL) {
    ep_error detached = ep_memory_detach(&module->memory);
    error = detached ? detached : error;
  }
  if (lacks_saved && (!error || ep_calls_for_deferring(error)))
    take_back_saved(module);
  module->status = error;
  report_status(module, name);
  return error ? error : bring_threads(module, name);
}

enum ep_state ep_recording_state(const struct ep_module *module) {
  const struct ep_writer *writer = &module->memory.writer;
  if (ep_writer_has_lane(writer))
    return writer->borrowed ? EP_SHARING : EP_MAPPED;
  if (module->status == EP_NULL)
    return EP_DISCARDING;
  return ep_calls_for_deferring(module->status) ? EP_DEFERRED : EP_FAILED;
}

ep_error ep_recording_follow(struct ep_module *module) {
  // It has started even if this thread is ended on the way.
  if (module->state == EP_WAITING)
    ep_module_enter(module, EP_FAILED);
  ep_error error = ep_recording_switch(module);
  ep_module_enter(module, ep_recording_state(module));
  return error;
}
