#include "requests.h"

#include "../profile/emit.h"
#include "../profile/import.h"
#include "recording.h"
#include "threads.h"

static void drop_saved(struct ep_module *module) {
  ep_counts_free(&module->image, module->saved);
  module->saved = NULL;
}

static bool is_recording(const struct ep_module *module) {
  return module->phase == EP_ACTIVE && !module->discarding;
}

static void reset(struct ep_module *module) {
  ep_recording_transfer(module, EP_MOVE, NULL);
  drop_saved(module);
  bool resumes = module->discarding && module->phase == EP_ACTIVE;
  module->discarding = false;
  if (resumes)
    ep_recording_follow(module);
}

static ep_error discard(struct ep_module *module) {
  EP_TRY(ep_recording_detach(module));
  module->discarding = true;
  return EP_OK;
}

static void adopt_child(struct ep_module *module) {
  ep_writer_forget(&module->writer, &module->image);
  ep_threads_forked(module);
  drop_saved(module);
  if (ep_writer_has_lane(&module->writer))
    ep_recording_follow(module);
}

static ep_error export_counts(struct ep_module *module,
                              struct ep_export *export) {
  const struct ep_image *image = &module->image;
  if (export->only_measured && !module->measured)
    return EP_OK;
  module->measured |= !export->sink;
  if (export->version &&
      (export->version != image->version || ep_image_is_correlated(image))) {
    ep_say(&module->process->log, (struct ep_message){image->path, NULL, EP_OK},
           "left out of a buffer or snapshot, because LLVM cannot read its "
           "kind of profile together with the other modules'; instrument them "
           "all alike, or use __llvm_profile_write_file");
    return EP_FOREIGN;
  }
  export->version = image->version;
  export->size += ep_plain_size(image);
  if (!export->sink)
    return EP_OK;

  uint8_t *counts = ep_counts_new(image);
  if (!counts)
    return EP_NO_MEMORY;
  ep_recording_transfer(module, EP_COPY, counts);
  if (module->saved)
    ep_transfer(image,
                (struct ep_transfer){EP_COPY, counts, module->saved, NULL});
  ep_emit_plain(export->sink, image, counts);
  ep_counts_free(image, counts);
  return EP_OK;
}

static ep_error import_counts(struct ep_module *module,
                              struct ep_import *import) {
  const struct ep_image *image = &module->image;
  if (import->recognised ||
      !ep_import(image, import->profile, import->bytes, NULL))
    return EP_OK;
  import->recognised = true;
  if (!import->merge)
    return EP_OK;

  uint8_t *counts = ep_counts_new(image);
  if (!counts)
    return EP_NO_MEMORY;
  ep_import(image, import->profile, import->bytes, counts);
  ep_transfer(image, (struct ep_transfer){
                         EP_COPY, module->writer.mapping.counts, counts, NULL});
  ep_counts_free(image, counts);
  return EP_OK;
}

static enum everprof_state state_of(const struct ep_module *module) {
  if (module->phase == EP_REFUSED)
    return EVERPROF_FAILED;
  if (module->discarding || module->status == EP_NULL)
    return EVERPROF_DISCARDING;
  if (module->phase == EP_WAITING)
    return EVERPROF_WAITING;
  if (ep_writer_is_borrowing(&module->writer))
    return EVERPROF_SHARING;
  if (ep_writer_has_lane(&module->writer))
    return EVERPROF_RECORDING;
  return ep_recording_is_deferred(module->status) ? EVERPROF_DEFERRED
                                                  : EVERPROF_FAILED;
}

static void describe_module(const struct ep_module *module,
                            struct ep_description *description) {
  if (description->modules) {
    struct ep_listed_module *entry = &description->modules[description->count];
    entry->state = state_of(module);
    entry->identity = module->image.identity;
    struct ep_text text = EP_TEXT(entry->path);
    ep_text_add(&text, module->image.path);
    text = EP_TEXT(entry->profile);
    ep_text_add(&text, module->profile);
  }
  ++description->count;
}

ep_error ep_perform(enum ep_verb verb, void *argument) {
  struct ep_module *module = ep_this_module();
  if (verb == EP_DESCRIBE && module->phase >= EP_REFUSED)
    describe_module(module, argument);
  if (module->phase < EP_WAITING) {
    bool loses_counts =
        module->phase == EP_REFUSED && (verb == EP_SAVE || verb == EP_FLUSH);
    return verb == EP_CHECK ? EP_NULL : loses_counts ? EP_FOREIGN : EP_OK;
  }
  if (verb == EP_START || verb == EP_SAVE || verb == EP_FLUSH)
    module->phase = EP_ACTIVE;

  switch (verb) {
  case EP_START:
  case EP_RESTORE:
    return is_recording(module) ? ep_recording_follow(module) : EP_OK;
  case EP_CHECK:
    if (!ep_writer_has_lane(&module->writer))
      return EP_NULL;
    return ep_recording_is_lost(module) ? EP_MISSING : EP_OK;
  case EP_RESET:
    reset(module);
    break;
  case EP_SAVE:
    return is_recording(module) ? ep_recording_save(module) : EP_OK;
  case EP_DISCARD:
    return discard(module);
  case EP_FLUSH:
    return is_recording(module) ? ep_recording_flush(module) : EP_OK;
  case EP_FORKED:
    adopt_child(module);
    break;
  case EP_EXPORT:
    return export_counts(module, argument);
  case EP_IMPORT:
    return import_counts(module, argument);
  case EP_DESCRIBE:
    break;
  }
  return EP_OK;
}
