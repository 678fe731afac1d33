#include "targets.h"

/// An object may point to any entry of its vtable, and relative vtables have
/// entries this small.
enum { VTABLE_STEP = 4 };

static void insert_target(struct ep_targets targets, uint64_t address,
                          uint64_t key) {
  struct ep_target *entry = ep_targets_probe(targets, address);
  if (address && !entry->address)
    *entry = (struct ep_target){address, key};
}

ep_error ep_targets_build(struct ep_targets *targets,
                          const struct ep_image *image) {
  const struct ep_vtable_record *vtables =
      (const void *)image->sections.vtables.start;
  size_t num_vtables = image->sections.vtables.size / sizeof *vtables;

  size_t entries = 0, capacity = 16;
  for (size_t i = 0; i < image->num_records; ++i)
    entries += ep_function_key(ep_image_record(image, i)) != 0;
  for (size_t i = 0; i < num_vtables; ++i)
    entries += vtables[i].size / VTABLE_STEP + 1;
  while (capacity < 2 * entries)
    capacity *= 2;
  targets->mask = capacity - 1;
  targets->table = ep_os_allocate(capacity * sizeof *targets->table);
  if (!targets->table)
    return EP_NO_MEMORY;

  for (size_t i = 0; i < image->num_records; ++i) {
    const uint8_t *record = ep_image_record(image, i);
    insert_target(*targets, ep_load64(record + EP_RECORD.function),
                  ep_function_key(record));
  }
  for (size_t i = 0; i < num_vtables; ++i)
    for (uint64_t at = 0; vtables[i].address && at < vtables[i].size;
         at += VTABLE_STEP)
      insert_target(*targets, vtables[i].address + at, ep_vtable_key(i));
  return EP_OK;
}

void ep_targets_free(struct ep_targets *targets) {
  ep_os_free(targets->table, (targets->mask + 1) * sizeof *targets->table);
  targets->table = NULL;
}
