// The functions of everprof.h.

#include "../module/call.h"

EP_HIDDEN int everprof_flush(void) {
  struct ep_call call;
  if (!ep_call_begin(&call))
    return -1;
  ep_error error = ep_process_ask(call.process, EP_FLUSH, NULL);
  ep_call_end(&call);
  return error ? -1 : 0;
}

struct snapshot {
  struct ep_filler filler;
  struct ep_process *process;
  bool incomplete;
};

static ep_error fill_snapshot(struct ep_filler *filler, struct ep_file *file) {
  struct snapshot *self = (struct snapshot *)filler;
  struct ep_sink sink =
      ep_file_sink(file, ep_store_buffer(&self->process->store));
  ep_error error = ep_process_ask(self->process, EP_EXPORT,
                                  &(struct ep_export){.sink = &sink});
  self->incomplete = error == EP_FOREIGN;
  return error && !self->incomplete ? error : ep_sink_flush(&sink);
}

/// EP_BUSY if replacing `path` would take a profile from a running process.
static ep_error check_replaceable(const char *path) {
  struct ep_file file;
  ep_error error = ep_os_open(path, EP_OPEN_EXISTING, &file);
  if (error)
    return error == EP_MISSING ? EP_OK : error;
  error = ep_os_check_unused(&file);
  ep_os_close(&file);
  return error;
}

static ep_error write_snapshot(struct snapshot *snapshot, const char *path) {
  struct ep_store *store = &snapshot->process->store;
  struct ep_text target = EP_TEXT(store->path);
  ep_text_add(&target, path);
  if (target.cut || !target.length)
    return EP_BAD_NAME;
  EP_TRY(check_replaceable(store->path));
  EP_TRY(ep_os_follow_links(store->path, store->publisher.scratch));
  struct ep_file file;
  EP_TRY(ep_publish_over(&store->publisher, store->path, &snapshot->filler,
                         &file));
  return ep_os_close(&file);
}

EP_HIDDEN int everprof_snapshot(const char *path) {
  struct ep_call call;
  if (!ep_call_begin(&call))
    return -1;
  path = path ? path : "";
  struct snapshot snapshot = {{fill_snapshot}, call.process, false};
  ep_error error = write_snapshot(&snapshot, path);
  if (error && error != EP_NULL)
    ep_say(&call.process->log,
           (struct ep_message){ep_this_module()->image.path, path, EP_OK},
           "cannot write a snapshot to '%s': %s; give another path", path,
           error == EP_BUSY ? "a process is recording in it" : ep_cause(error));
  ep_call_end(&call);
  return (error && error != EP_NULL) || snapshot.incomplete ? -1 : 0;
}

EP_HIDDEN int
everprof_list_modules(void (*visit)(const struct everprof_module *, void *),
                      void *context) {
  struct ep_call call;
  if (!ep_call_begin(&call))
    return -1;
  struct ep_description list = {0};
  ep_process_ask(call.process, EP_DESCRIBE, &list);
  size_t count = list.count, size = count * sizeof *list.modules;
  // The visitor sees a copy, so that it runs without the lock.
  list = (struct ep_description){count ? ep_os_allocate(size) : NULL, 0};
  ep_process_ask(call.process, EP_DESCRIBE, &list);
  ep_call_end(&call);
  if (count && !list.modules)
    return -1;

  for (size_t i = 0; visit && i < count; ++i) {
    const struct ep_listed_module *entry = &list.modules[i];
    struct everprof_module module = {entry->path, entry->profile,
                                     entry->identity, entry->state};
    ep_os_hand_over(&module, sizeof module);
    visit(&module, context);
  }
  ep_os_free(list.modules, size);
  return (int)count;
}
