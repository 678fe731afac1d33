#include "exchange.h"

#include "../memory/value_lists.h"
#include "../profile/emit.h"
#include "../profile/import.h"

/// The counts since the last reset, for the caller to free; or null.
static uint8_t *copy_counts(struct ep_module *module) {
  uint8_t *counts = ep_counts_new(&module->image);
  if (counts)
    ep_memory_transfer(&module->memory, EP_COPY, counts);
  if (counts && module->saved)
    ep_transfer(&module->image,
                (struct ep_transfer){EP_COPY, counts, module->saved, NULL});
  return counts;
}

void ep_show_values(struct ep_module *module) {
  uint8_t *counts = copy_counts(module);
  if (counts)
    ep_list_values(&module->image, counts, &module->memory.value_nodes);
  ep_counts_free(&module->image, counts);
}

ep_error ep_export_counts(struct ep_module *module, struct ep_export *export) {
  const struct ep_image *image = &module->image;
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

  uint8_t *counts = copy_counts(module);
  if (!counts)
    return EP_NO_MEMORY;
  ep_emit_plain(export->sink, image, counts);
  ep_counts_free(image, counts);
  return EP_OK;
}

ep_error ep_import_counts(struct ep_module *module, struct ep_import *import) {
  const struct ep_image *image = &module->image;
  size_t lanes = ep_lanes_to_import(image, import->profile);
  for (size_t i = 0; i < lanes; ++i)
    if (import->recognised ||
        !ep_import(image, import->profile, i, import->bytes, NULL))
      return EP_OK;
  import->recognised = true;
  if (!import->merge)
    return EP_OK;

  uint8_t *counts = ep_counts_new(image);
  if (!counts)
    return EP_NO_MEMORY;
  for (size_t i = 0; i < lanes; ++i) {
    ep_import(image, import->profile, i, import->bytes, counts);
    ep_transfer(image, (struct ep_transfer){
                           EP_COPY, module->memory.writer.mapping.counts,
                           counts, NULL});
  }
  ep_counts_free(image, counts);
  return EP_OK;
}
