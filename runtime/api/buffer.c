// Stock's functions that write a profile to memory and merge one from there. A
// buffer holds the profiles of all modules, one after another.

#include "../module/call.h"
#include "../module/requests.h"

/// The last size that this module has given out, or 0.
static uint64_t promised_size;

EP_HIDDEN uint64_t __llvm_profile_get_size_for_buffer(void) {
  struct ep_call call;
  if (!ep_call_begin(&call))
    return 0;
  struct ep_export export = {0};
  ep_call_ask(&call, EP_EXPORT, &export);
  promised_size = call.process->export_size = export.size;
  ep_call_end(&call);
  return export.size;
}

/// Writes each module that there is still room for, and then zeros. Those that
/// were loaded last come last.
static ep_error export_all(struct ep_process *process, struct ep_export *export,
                           uint64_t room) {
  ep_error first = EP_OK;
  for (struct ep_member *it = process->oldest; it; it = it->newer) {
    struct ep_export trial = {.version = export->version, .size = export->size};
    ep_error error = it->perform(EP_EXPORT, &trial);
    if (!error && trial.size <= room)
      error = it->perform(EP_EXPORT, export);
    first = first ? first : error;
  }
  ep_sink_fill(export->sink, 0, room - export->size);
  return first;
}

/// The size is not passed in, so this keeps to the one that this module last
/// gave out, whatever has been loaded or unloaded since. If it has given out
/// none, the program has asked another.
EP_HIDDEN int __llvm_profile_write_buffer(char *buffer) {
  struct ep_call call;
  if (!buffer || !ep_call_begin(&call))
    return -1;
  uint64_t room = call.process->has_module_scope ? 0
                  : promised_size                ? promised_size
                                                 : call.process->export_size;
  struct ep_span memory = {(uint8_t *)buffer, room ? room : SIZE_MAX};
  struct ep_sink sink = ep_memory_sink(&memory);
  struct ep_export export = {.sink = &sink};
  // Without a size, the buffer is for this module alone.
  ep_error error = room ? export_all(call.process, &export, room)
                        : ep_perform(EP_EXPORT, &export);
  ep_call_end(&call);
  ep_os_hand_over(buffer, sink.offset);
  return error || sink.error ? -1 : 0;
}

static ep_error import_all(struct ep_call *call, const char *bytes,
                           uint64_t size, bool merge) {
  struct ep_source source = ep_memory_source(bytes, size);
  struct ep_profile profile;
  for (uint64_t at = 0;; at = profile.offset + profile.length) {
    ep_error error = ep_parse_next(&source, at, &profile);
    if (error)
      return error == EP_MISSING && at ? EP_OK : error;
    struct ep_import import = {
        &profile, (const uint8_t *)bytes + profile.offset, merge, false};
    EP_TRY(ep_call_ask(call, EP_IMPORT, &import));
    if (!import.recognised && profile.label.role != EP_PLACEHOLDER)
      return EP_FOREIGN;
  }
}

/// Merges nothing unless it can merge everything.
static int import_buffer(const char *bytes, uint64_t size, bool merge) {
  struct ep_call call;
  if (!bytes || !ep_call_begin(&call))
    return 1;
  bool failed = import_all(&call, bytes, size, false) ||
                (merge && import_all(&call, bytes, size, true));
  ep_call_end(&call);
  return failed;
}

EP_HIDDEN int __llvm_profile_check_compatibility(const char *bytes,
                                                 uint64_t size) {
  return import_buffer(bytes, size, false);
}

EP_HIDDEN int __llvm_profile_merge_from_buffer(const char *bytes,
                                               uint64_t size) {
  return import_buffer(bytes, size, true);
}
