#include "recording.h"

#include "../profile/emit.h"
#include "threads.h"

#define STDIO_NAME "(the FILE from __llvm_profile_set_file_object)"

const struct ep_name *ep_recording_name(struct ep_module *module) {
  struct ep_process *process = module->process;
  ep_destination_name(&process->destination, &module->image,
                      ep_compiled_pattern(), &process->log, &process->name);
  return &process->name;
}

/// The file that counts are meant for now.
static const struct ep_name *wanted_name(struct ep_module *module) {
  struct ep_process *process = module->process;
  if (!process->destination.stdio)
    return ep_recording_name(module);
  process->name.pattern = STDIO_NAME;
  process->name.merges = true;
  struct ep_text path = EP_TEXT(process->name.path);
  ep_text_add(&path, STDIO_NAME);
  return &process->name;
}

static struct ep_message about(const struct ep_module *module,
                               const struct ep_name *name, ep_error error) {
  return (struct ep_message){module->image.path, name->pattern, error};
}

static void gather(struct ep_module *module) {
  ep_writer_gather(&module->writer, &module->image);
  ep_threads_gather(module);
}

void ep_recording_transfer(struct ep_module *module, enum ep_transfer_mode mode,
                           uint8_t *to) {
  ep_threads_gather(module);
  ep_writer_transfer(&module->writer, &module->image, mode, to);
  ep_threads_transfer(module, mode, to);
}

/// Has the threads and the code follow a switch of the module's writer.
static ep_error finish_switch(struct ep_module *module) {
  ep_error error = ep_threads_follow(module);
  if (!EP_OS_CAN_REMAP) {
    ep_follow_counts(module);
    gather(module);
  }
  return error;
}

ep_error ep_recording_detach(struct ep_module *module) {
  EP_TRY(ep_writer_detach(&module->writer, &module->image));
  return finish_switch(module);
}

bool ep_recording_is_deferred(ep_error error) {
  return error == EP_STREAM || error == EP_NO_MAP || error == EP_NO_LOCKS;
}

bool ep_recording_is_lost(const struct ep_module *module) {
  struct ep_file_id id;
  ep_error error = ep_os_identify(module->profile, &id);
  // After setuid, say, the file is out of sight but still there.
  bool gone = error ? error == EP_MISSING || error == EP_NOT_FOLDER
                    : !ep_same_file(id, module->writer.mapping.file);
  return gone && ep_destination_is_reachable(&module->process->destination);
}

static bool has_right_lane(const struct ep_module *module,
                           const struct ep_name *name) {
  const struct ep_destination *destination = &module->process->destination;
  if (!ep_writer_has_lane(&module->writer))
    return false;
  if (ep_writer_is_borrowing(&module->writer))
    return !destination->stdio && !ep_destination_is_reachable(destination);
  if (destination->stdio)
    return *destination->stdio_path &&
           ep_same_file(module->writer.mapping.file, destination->stdio_id);
  return module->wanted == ep_hash_string(0, name->path) &&
         !ep_recording_is_lost(module);
}

static ep_error claim_in_stdio(struct ep_module *module,
                               struct ep_claim *claim) {
  const struct ep_destination *destination = &module->process->destination;
  // The program may have closed the descriptor, and reused its number.
  struct ep_file_id id;
  bool usable = *destination->stdio_path &&
                !ep_os_identify(destination->stdio_path, &id) &&
                ep_same_file(id, destination->stdio_id) &&
                !ep_store_claim(&module->process->store, &module->image,
                                destination->stdio_path, EP_ONLY, claim);
  return usable ? EP_OK : EP_STREAM;
}

static ep_error claim_by_name(struct ep_module *module,
                              const struct ep_name *name,
                              struct ep_claim *claim) {
  struct ep_process *process = module->process;
  struct ep_store *store = &process->store;
  bool replaces = ep_destination_replaces(&process->destination, name);
  ep_error error = ep_store_claim(store, &module->image, name->path,
                                  replaces ? EP_REPLACE : EP_JOIN, claim);
  if (*store->aside)
    ep_say(&process->log,
           (struct ep_message){module->image.path, store->aside, EP_OK},
           "'%s' was not a whole raw profile; its bytes are kept in '%s', "
           "and recording starts afresh",
           name->path, store->aside);
  EP_TRY(error);

  // Whoever uses %m expects files whose names they cannot foresee.
  if (claim->sibling_reason && claim->sibling_reason != EP_NO_LOCKS &&
      !(claim->sibling_reason == EP_FOREIGN && name->merges))
    ep_say(&process->log, about(module, name, claim->sibling_reason),
           "recording in '%s' in place of '%s'", store->path, name->path);
  error = ep_destination_begin_run(&process->destination, name);
  if (error)
    ep_say(&process->log, about(module, name, error),
           "child processes may replace '%s'", name->path);
  return EP_OK;
}

/// On success the caller closes the lane's file.
static ep_error claim_lane(struct ep_module *module, const struct ep_name *name,
                           struct ep_claim *claim) {
  return module->process->destination.stdio
             ? claim_in_stdio(module, claim)
             : claim_by_name(module, name, claim);
}

static void remember_file(struct ep_module *module, const struct ep_name *name,
                          const struct ep_claim *claim) {
  struct ep_text profile = ep_text_in(module->profile, EP_PATH_MAX);
  ep_text_add(&profile, module->process->store.path);
  module->wanted = ep_hash_string(0, name->path);
  module->in_sibling = claim->sibling_reason;
}

/// Claims a lane, and maps it for `writer`.
static ep_error map_new_lane(struct ep_module *module,
                             const struct ep_name *name,
                             struct ep_writer *writer) {
  struct ep_claim claim;
  EP_TRY(claim_lane(module, name, &claim));
  ep_error error = claim.lane.file.lockless ? EP_NO_LOCKS
                   : module->process->destination.refuses_mapping
                       ? EP_NO_MAP
                       : ep_writer_attach(writer, &module->image, &claim.lane);
  // The mapping does not depend on the descriptor, or on how it closes.
  ep_os_close(&claim.lane.file);
  if (writer == &module->writer && (!error || ep_recording_is_deferred(error)))
    remember_file(module, name, &claim);
  return error;
}

ep_error ep_recording_map_another(struct ep_module *module,
                                  struct ep_writer *writer) {
  const struct ep_name *name = wanted_name(module);
  if (!has_right_lane(module, name) || ep_writer_is_borrowing(&module->writer))
    return module->status ? module->status : EP_MISSING;
  return map_new_lane(module, name, writer);
}

static void report_failure(struct ep_module *module, const struct ep_name *name,
                           ep_error error) {
  struct ep_log *log = &module->process->log;
  struct ep_message message = about(module, name, error);
  if (!ep_writer_has_lane(&module->writer) || ep_recording_is_lost(module))
    ep_say(log, message, "cannot record in '%s'", name->path);
  else if (ep_writer_is_borrowing(&module->writer))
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
  const struct ep_destination *destination = &module->process->destination;
  struct ep_log *log = &module->process->log;
  ep_error error = module->status;
  if (!error && destination->verbose)
    ep_say(log,
           (struct ep_message){module->image.path, module->image.path, EP_OK},
           "recording in '%s'", module->profile);
  if (!error || error == EP_NULL)
    return;
  if (!ep_recording_is_deferred(error))
    report_failure(module, name, error);
  else if (!destination->stdio && !destination->refuses_mapping)
    ep_say(log, about(module, name, error),
           "a kill would lose the counts, since '%s' is written only at exit",
           error == EP_STREAM ? name->path : module->profile);
}

ep_error ep_recording_follow(struct ep_module *module) {
  const struct ep_name *name = wanted_name(module);
  if (has_right_lane(module, name))
    return module->status = EP_OK;

  ep_error error = map_new_lane(module, name, &module->writer);
  if (ep_recording_is_deferred(error) || error == EP_NULL) {
    ep_error detached = ep_recording_detach(module);
    error = detached ? detached : error;
  }
  module->status = error;
  report_status(module, name);
  if (error)
    return error;

  ++module->generation;
  error = finish_switch(module);
  if (error)
    ep_say(&module->process->log, about(module, name, error),
           "the counts of some threads cannot go to '%s'", name->path);
  return error;
}

static ep_error write_to_stream(struct ep_module *module,
                                const struct ep_name *name,
                                const uint8_t *counts) {
  void *stdio = module->process->destination.stdio;
  struct ep_span buffer = ep_store_buffer(&module->process->store);
  struct ep_file stream;
  if (!stdio)
    EP_TRY(ep_os_open(name->path, EP_OPEN_STREAM, &stream));
  struct ep_sink sink =
      stdio ? ep_stdio_sink(stdio, buffer) : ep_stream_sink(&stream, buffer);
  ep_emit_plain(&sink, &module->image, counts);
  ep_error error = ep_sink_flush(&sink);
  ep_error closed = stdio ? EP_OK : ep_os_close(&stream);
  return error ? error : closed;
}

static ep_error write_to_lane(struct ep_module *module,
                              const struct ep_name *name, uint8_t *counts) {
  struct ep_claim claim;
  EP_TRY(claim_lane(module, name, &claim));
  remember_file(module, name, &claim);
  ep_error error = ep_lane_add(&claim.lane, &module->image, counts);
  // A network file system may report a failed write only now.
  ep_error closed = ep_os_close(&claim.lane.file);
  return error ? error : closed;
}

/// Writes out counts that are in private memory. They stay there on failure.
static ep_error write_deferred(struct ep_module *module) {
  const struct ep_image *image = &module->image;
  const struct ep_name *name = wanted_name(module);
  uint8_t *counts = ep_counts_new(image);
  ep_error error = EP_NO_MEMORY;
  if (counts) {
    ep_recording_transfer(module, EP_MOVE, counts);
    error = module->status == EP_STREAM ? write_to_stream(module, name, counts)
                                        : write_to_lane(module, name, counts);
    uint8_t *keeper = error ? module->writer.mapping.counts : module->saved;
    ep_transfer(image, (struct ep_transfer){EP_COPY, keeper, counts, NULL});
    ep_counts_free(image, counts);
  }
  if (error)
    report_failure(module, name, error);
  return error;
}

static ep_error reserve_saved(struct ep_module *module) {
  if (!module->saved)
    module->saved = ep_counts_new(&module->image);
  return module->saved ? EP_OK : EP_NO_MEMORY;
}

static ep_error sync_lanes(const struct ep_module *module) {
  EP_TRY(ep_writer_sync(&module->writer, &module->image));
  return ep_threads_sync(module);
}

static ep_error report_flush(struct ep_module *module, ep_error error) {
  if (error)
    ep_say(&module->process->log, about(module, wanted_name(module), error),
           "cannot flush '%s'", module->profile);
  return error;
}

/// Waits until what the module's file holds is on stable storage.
static ep_error make_durable(struct ep_module *module) {
  if (module->status == EP_STREAM)
    return EP_OK;
  ep_error error = sync_lanes(module);
  if (!error)
    error = module->process->destination.stdio
                ? ep_os_sync(module->profile)
                : ep_publish_durably(&module->process->store.publisher,
                                     module->profile);
  return report_flush(module, error);
}

ep_error ep_recording_save(struct ep_module *module) {
  EP_TRY(reserve_saved(module));
  ep_error error = ep_recording_follow(module);
  if (error == EP_NULL) {
    ep_recording_transfer(module, EP_MOVE, module->saved);
    return EP_OK;
  }
  if (ep_recording_is_deferred(error)) {
    EP_TRY(write_deferred(module));
  } else if (!error || ep_writer_is_borrowing(&module->writer)) {
    // A child that shares its parent's lane has nothing left to write.
    ep_recording_transfer(module, EP_COMMIT, module->saved);
  } else {
    gather(module);
    return error;
  }
  return EP_OS_WRITES_BACK ? EP_OK : make_durable(module);
}

ep_error ep_recording_flush(struct ep_module *module) {
  ep_error error = ep_recording_follow(module);
  if (error == EP_NULL)
    return EP_OK;
  if (ep_recording_is_deferred(error)) {
    EP_TRY(reserve_saved(module));
    EP_TRY(write_deferred(module));
  } else {
    EP_TRY(error);
    gather(module);
  }
  return make_durable(module);
}

void ep_recording_finish(struct ep_module *module) {
  const struct ep_process *process = module->process;
  // Stock would not touch the FILE now, so the program may have closed it.
  bool stdio_may_be_closed = process->destination.stdio &&
                             ep_starts_manually() && !process->exit_write_asked;
  if (!module->discarding && !stdio_may_be_closed &&
      !ep_writer_is_borrowing(&module->writer) &&
      ep_recording_is_deferred(ep_recording_follow(module)))
    write_deferred(module);
  gather(module);
  if (!EP_OS_WRITES_BACK)
    report_flush(module, sync_lanes(module));
}
