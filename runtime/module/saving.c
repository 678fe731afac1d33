#include "saving.h"

#include "../profile/emit.h"
#include "recording.h"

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
  EP_TRY(ep_claim_lane(module, name, &claim));
  ep_remember_file(module, name, &claim);
  ep_error error = ep_lane_add(&claim.lane, &module->image, counts);
  // A network file system may report a failed write only now.
  ep_error closed = ep_os_close(&claim.lane.file);
  return error ? error : closed;
}

/// Writes out counts that are in private memory. They stay there on failure.
static ep_error write_deferred(struct ep_module *module) {
  const struct ep_image *image = &module->image;
  const struct ep_name *name = ep_wanted_name(module);
  uint8_t *counts = ep_counts_new(image);
  ep_error error = EP_NO_MEMORY;
  if (counts) {
    ep_memory_transfer(&module->memory, EP_MOVE, counts);
    error = module->status == EP_STREAM ? write_to_stream(module, name, counts)
                                        : write_to_lane(module, name, counts);
    uint8_t *keeper =
        error ? module->memory.writer.mapping.counts : module->saved;
    ep_transfer(image, (struct ep_transfer){EP_COPY, keeper, counts, NULL});
    ep_counts_free(image, counts);
  }
  if (error)
    ep_report_failure(module, name, error);
  return error;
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
    error = module->process->destination.stdio
                ? ep_os_sync(module->profile)
                : ep_publish_durably(&module->process->store.publisher,
                                     module->profile);
  return report_flush(module, error);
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
  return EP_OS_WRITES_BACK ? EP_OK : make_durable(module);
}

ep_error ep_flush(struct ep_module *module) {
  ep_error error = ep_recording_follow(module);
  if (error == EP_NULL)
    return EP_OK;
  if (ep_calls_for_deferring(error)) {
    EP_TRY(reserve_saved(module));
    EP_TRY(write_deferred(module));
  } else {
    EP_TRY(error);
    ep_memory_gather(&module->memory);
  }
  return make_durable(module);
}

void ep_save_at_end(struct ep_module *module) {
  const struct ep_process *process = module->process;
  // Stock would not touch the FILE now, so the program may have closed it.
  bool stdio_may_be_closed = process->destination.stdio &&
                             ep_starts_manually() && !process->exit_write_asked;
  if (!stdio_may_be_closed && module->state != EP_SHARING &&
      ep_calls_for_deferring(ep_recording_follow(module)))
    write_deferred(module);
  ep_memory_gather(&module->memory);
  if (!EP_OS_WRITES_BACK)
    report_flush(module, ep_memory_sync(&module->memory));
}
