#include "saving.h"

#include "../file/placeholder.h"
#include "../profile/emit.h"
#include "recording.h"

static ep_error write_to_stream(struct ep_module *module,
                                const struct ep_name *name,
                                const uint8_t *counts) {
  struct ep_file stream;
  EP_TRY(ep_os_open(name->path, EP_OPEN_STREAM, &stream));
  struct ep_sink sink =
      ep_stream_sink(&stream, ep_store_buffer(&module->process->store));
  ep_emit_plain(&sink, &module->image, counts);
  ep_error error = ep_sink_flush(&sink);
  ep_error closed = ep_os_close(&stream);
  return error ? error : closed;
}

/// A FILE has a lock of its own, and may lead to the program's code.
static ep_error append_without_lock(struct ep_module *module,
                                    struct ep_span bytes) {
  struct ep_process *process = module->process;
  void *stream = module->destination->stdio;
  ++module->absent_threads;
  module->last_absent = ep_os_thread();
  ep_module_end(module);
  ep_process_unlock(process);

  ep_error error = ep_os_stdio_append(stream, bytes.start, bytes.size);

  ep_process_relock(process);
  ep_module_begin(module);
  module->absent_threads -= module->absent_threads > 0; // A fork resets it.
  if (module->last_absent == ep_os_thread())
    module->last_absent = 0;
  return error;
}

static ep_error write_to_stdio(struct ep_module *module,
                               const uint8_t *counts) {
  size_t size = ep_plain_size(&module->image);
  struct ep_span bytes = {ep_os_allocate(size), size};
  if (!bytes.start)
    return EP_NO_MEMORY;
  struct ep_sink sink = ep_memory_sink(&bytes);
  ep_emit_plain(&sink, &module->image, counts);
  ep_error error = sink.error ? sink.error : append_without_lock(module, bytes);
  ep_os_free(bytes.start, size);
  return error;
}

/// Adds to `written` what has reached the file, even on failure.
static ep_error write_to_lane(struct ep_module *module,
                              const struct ep_name *name, uint8_t *counts,
                              uint8_t *written) {
  struct ep_claim claim;
  EP_TRY(ep_claim_lane(module, name, false, &claim));
  ep_remember_file(module, name, &claim);
  ep_error error = ep_lane_add(&claim.lane, &module->image, counts, written);
  // A network file system may report a failed write only now. What it has kept
  // cannot be known, so nothing is written again.
  ep_error closed = ep_os_close(&claim.lane.file);
  return error ? error : closed;
}

static ep_error write_counts(struct ep_module *module, uint8_t *counts,
                             uint8_t *written) {
  const struct ep_name *name = ep_wanted_name(module);
  if (module->status != EP_STREAM)
    return write_to_lane(module, name, counts, written);
  EP_TRY(module->destination->stdio ? write_to_stdio(module, counts)
                                    : write_to_stream(module, name, counts));
  ep_transfer(&module->image,
              (struct ep_transfer){EP_COPY, written, counts, NULL});
  return EP_OK;
}

/// Writes out counts that are in private memory. Those that fail go back there.
static ep_error write_deferred(struct ep_module *module) {
  if (module->absent_threads && module->last_absent == ep_os_thread())
    return EP_BUSY; // The code behind a FILE has called in again.
  const struct ep_image *image = &module->image;
  uint8_t *counts = ep_counts_new(image), *written = ep_counts_new(image);
  ep_error error = EP_NO_MEMORY;
  if (counts && written) {
    ep_memory_transfer(&module->memory, EP_MOVE, counts);
    error = write_counts(module, counts, written);
    ep_transfer(image,
                (struct ep_transfer){EP_COPY, module->saved, written, NULL});
    if (error)
      ep_transfer(image, (struct ep_transfer){
                             EP_COPY, module->memory.writer.mapping.counts,
                             counts, written});
  }
  ep_counts_free(image, counts);
  ep_counts_free(image, written);
  if (error)
    ep_report_failure(module, ep_wanted_name(module), error);
  return error;
}

void ep_drop_saved(struct ep_module *module) {
  ep_counts_free(&module->image, module->saved);
  module->saved = NULL;
}

static ep_error reserve_saved(struct ep_module *module) {
  if (!module->saved)
    module->saved = ep_counts_new(&module->image);
  return module->saved ? EP_OK : EP_NO_MEMORY;
}

static ep_error report_flush(struct ep_module *module, ep_error error) {
  if (error)
    ep_say(&module->process->log,
           ep_about(module, ep_wanted_name(module), error), "cannot flush '%s'",
           module->profile);
  return error;
}

/// Waits until what the module's file holds is on stable storage.
static ep_error make_durable(struct ep_module *module) {
  if (module->status == EP_STREAM)
    return EP_OK;
  ep_error error = ep_memory_sync(&module->memory);
  if (!error)
    error = module->destination->stdio
                ? ep_os_sync(module->profile)
                : ep_publish_durably(&module->process->store.publisher,
                                     module->profile);
  return report_flush(module, error);
}

/// After a write, the program may close its FILE and empty the file, and a
/// mapping would then raise SIGBUS. With %c, it knows that the file is mapped.
static bool must_leave_stdio(struct ep_module *module) {
  if (!EP_OS_CAN_REMAP || !module->destination->stdio ||
      module->state != EP_MAPPED)
    return false;
  for (const char *it = ep_expanded_name(module)->pattern; *it; ++it)
    if (it[0] == '%' && it[1] == 'c')
      return false;
  return true;
}

/// Follows a write that has worked.
static void finish_saving(struct ep_module *module) {
  module->saved_for = module->status == EP_STREAM ? 0 : module->wanted;
  module->saved_in = module->file;
  if (must_leave_stdio(module) && !ep_memory_detach(&module->memory)) {
    module->has_left_stdio = true;
    module->status = EP_NO_MAP;
    ep_module_enter(module, EP_DEFERRED);
  }
  // Leave the FILE at the end of the profile, as stock does.
  if (module->destination->stdio && module->status != EP_STREAM &&
      !ep_destination_is_closed(module->destination))
    append_without_lock(module, (struct ep_span){(uint8_t *)"", 0});
}

ep_error ep_save(struct ep_module *module) {
  EP_TRY(reserve_saved(module));
  ep_error error = ep_recording_follow(module);
  if (error == EP_NULL) {
    ep_memory_transfer(&module->memory, EP_MOVE, module->saved);
    return EP_OK;
  }
  if (ep_calls_for_deferring(error)) {
    EP_TRY(write_deferred(module));
  } else if (!error || module->state == EP_SHARING) {
    // A child that shares its parent's lane has nothing left to write.
    ep_memory_transfer(&module->memory, EP_COMMIT, module->saved);
  } else {
    ep_memory_gather(&module->memory);
    return error;
  }
  error = EP_OS_WRITES_BACK ? EP_OK : make_durable(module);
  finish_saving(module);
  return error;
}

ep_error ep_settle(struct ep_module *module) {
  ep_error error = ep_recording_follow(module);
  if (ep_calls_for_deferring(error)) {
    EP_TRY(reserve_saved(module));
    return write_deferred(module);
  }
  if (!error)
    ep_memory_gather(&module->memory);
  return error;
}

ep_error ep_flush(struct ep_module *module) {
  ep_error error = ep_settle(module);
  return error == EP_NULL ? EP_OK : error ? error : make_durable(module);
}

void ep_save_at_end(struct ep_module *module) {
  const struct ep_process *process = module->process;
  // Stock would not touch the FILE now, so the program may have closed it.
  bool stdio_may_be_closed = module->destination->stdio &&
                             ep_starts_manually() && !process->exit_write_asked;
  if (!stdio_may_be_closed && module->state != EP_SHARING &&
      ep_calls_for_deferring(ep_recording_follow(module)))
    write_deferred(module);
  ep_memory_gather(&module->memory);
  if (!EP_OS_WRITES_BACK && *module->profile && module->state != EP_DISCARDING)
    make_durable(module);
}

static ep_error fill_blank(struct ep_filler *filler, struct ep_file *file) {
  (void)filler;
  return ep_placeholder_write(file, 0, ep_compiled_version(),
                              EP_PLACEHOLDER_SIZE);
}

void ep_leave_blank_profile(struct ep_module *module) {
  struct ep_process *process = module->process;
  if (!process->destination.new_run || module->destination->stdio ||
      ep_starts_manually() || process->oldest != process->newest)
    return;
  const struct ep_name *name = ep_known_name(module);
  struct ep_file_id id;
  struct ep_file file;
  // A failure loses nothing.
  if (ep_os_identify(name->path, &id) == EP_MISSING &&
      !ep_publish_new(&process->store.publisher, name->path,
                      &(struct ep_filler){fill_blank}, &file))
    ep_os_close(&file);
}
