#include "value_hooks.h"

#include "values.h"

/// Code can run before the module is loaded: from an ifunc resolver, or from
/// another module's constructor. Calling libc may not be possible yet, so the
/// values wait here.
static struct early_value {
  uint8_t *record;
  uint64_t value, count;
  uint32_t site;
} early_values[256];
static size_t num_early_values;

static __attribute__((cold, noinline)) void
count_early(struct early_value early) {
  size_t known = ep_min(__atomic_load_n(&num_early_values, __ATOMIC_RELAXED),
                        EP_LENGTH(early_values));
  for (struct early_value *it = early_values; it < early_values + known; ++it)
    if (it->record == early.record && it->site == early.site &&
        it->value == early.value) {
      __atomic_fetch_add(&it->count, early.count, __ATOMIC_RELAXED);
      return;
    }
  size_t next = __atomic_fetch_add(&num_early_values, 1, __ATOMIC_RELAXED);
  if (next < EP_LENGTH(early_values))
    early_values[next] = early;
}

/// `site` counts across all kinds in the function.
static inline void count_value(uint64_t value, uint8_t *record, uint32_t site,
                               uint64_t count) {
  const struct ep_module *module = ep_this_module();
  const struct ep_image *image = &module->image;
  uint8_t *values = __atomic_load_n(&module->values, __ATOMIC_ACQUIRE);
  if (!values) {
    if (module->phase == EP_UNLOADED)
      count_early((struct early_value){record, value, count, site});
    return;
  }
  if ((uintptr_t)record - (uintptr_t)image->sections.records.start >=
      image->sections.records.size)
    return;

  for (unsigned kind = 0; kind < EP_VALUE_KINDS; ++kind) {
    struct ep_site_run run = ep_site_run(image, record, kind);
    if (site >= run.sites) {
      site -= run.sites;
      continue;
    }
    uint8_t *block = values + ep_load64(record + EP_RECORD.values);
    struct ep_slot *slots = (struct ep_slot *)(block + run.offset) +
                            (size_t)site * run.slots_per_site;
    if (kind == EP_MEMOP_SIZE)
      __atomic_fetch_add(&slots[ep_memop_bucket(value)].count, count,
                         __ATOMIC_RELAXED);
    else
      ep_site_add(slots, run.slots_per_site,
                  ep_target_key(module->targets, value), count);
    return;
  }
}

EP_HIDDEN void __llvm_profile_instrument_target(uint64_t value, void *record,
                                                uint32_t site) {
  count_value(value, record, site, 1);
}

EP_HIDDEN void __llvm_profile_instrument_memop(uint64_t size, void *record,
                                               uint32_t site) {
  count_value(size, record, site, 1);
}

EP_HIDDEN void __llvm_profile_instrument_target_value(uint64_t value,
                                                      void *record,
                                                      uint32_t site,
                                                      uint64_t count) {
  if (count)
    count_value(value, record, site, count);
}

ep_error ep_value_hooks_start(struct ep_module *module) {
  const struct ep_image *image = &module->image;
  if (!image->parts[EP_VALUES].size)
    return EP_OK;
  EP_TRY(ep_targets_build(&module->targets, image));

  // A record's value pointer is the runtime's to use. Ours holds the offset of
  // the record's block.
  uint64_t offset = 0;
  for (size_t i = 0; i < image->num_records; ++i) {
    uint8_t *record = ep_image_record(image, i);
    if (!ep_record_has_sites(EP_RECORD, record))
      continue;
    ep_store64(record + EP_RECORD.values, offset);
    offset += ep_block_size(image, record);
  }
  __atomic_store_n(&module->values,
                   module->writer.body + image->parts[EP_VALUES].offset,
                   __ATOMIC_RELEASE);

  for (size_t i = 0; i < ep_min(num_early_values, EP_LENGTH(early_values));
       ++i) {
    struct early_value early = early_values[i];
    count_value(early.value, early.record, early.site, early.count);
  }
  if (num_early_values > EP_LENGTH(early_values))
    ep_say(&module->process->log, (struct ep_message){image->path, NULL, EP_OK},
           "some call targets and sizes from before its constructors ran are "
           "lost; counters are not affected");
  return EP_OK;
}

void ep_value_hooks_stop(struct ep_module *module) {
  __atomic_store_n(&module->values, NULL, __ATOMIC_RELEASE);
  ep_targets_free(&module->targets);
}
