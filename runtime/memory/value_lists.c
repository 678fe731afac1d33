#include "value_lists.h"

#include "../profile/targets.h"
#include "../profile/values.h"

/// As stock has it.
struct node {
  uint64_t value, count;
  struct node *next;
};

/// From a target's key back to its address: the table of targets.h, reversed.
static struct ep_targets find_addresses(const struct ep_image *image) {
  struct ep_targets keys = {0}, addresses = {0};
  if (ep_targets_build(&keys, image))
    return addresses;
  addresses = (struct ep_targets){
      ep_os_allocate((keys.mask + 1) * sizeof *keys.table), keys.mask};
  for (size_t i = 0; addresses.table && i <= keys.mask; ++i)
    if (keys.table[i].key)
      *ep_targets_probe(addresses, keys.table[i].key) =
          (struct ep_target){keys.table[i].key, keys.table[i].address};
  ep_targets_free(&keys);
  return addresses;
}

/// Takes its nodes from `*spare`. A target in another module has the value 0.
static struct node *list_site(const struct ep_slot *slots, unsigned count,
                              const struct ep_targets *addresses,
                              struct node **spare) {
  struct node *first = NULL;
  for (unsigned i = count; i--;) {
    if (!slots[i].count)
      continue;
    uint64_t value = addresses
                         ? ep_targets_probe(*addresses, slots[i].value)->key
                         : ep_memop_value(i);
    **spare = (struct node){value, slots[i].count, first};
    first = (*spare)++;
  }
  return first;
}

static void list_block(const struct ep_image *image, const uint8_t *record,
                       const uint8_t *block, const struct ep_targets *addresses,
                       struct node **spare) {
  struct node **heads = (struct node **)ep_load64(record + EP_RECORD.values);
  for (unsigned kind = 0; kind < EP_VALUE_KINDS; ++kind) {
    struct ep_site_run run = ep_site_run(image, record, kind);
    const struct ep_slot *slots = (const void *)(block + run.offset);
    for (size_t site = 0; site < run.sites; ++site)
      *heads++ =
          list_site(slots + site * run.slots_per_site, run.slots_per_site,
                    kind == EP_MEMOP_SIZE ? NULL : addresses, spare);
  }
}

void ep_list_values(const struct ep_image *image, const uint8_t *counts,
                    struct ep_span *nodes) {
  struct ep_range values = image->parts[EP_VALUES];
  nodes->size = values.size / sizeof(struct ep_slot) * sizeof(struct node);
  if (!nodes->start)
    nodes->start = ep_os_allocate(nodes->size);
  struct ep_targets addresses = find_addresses(image);
  struct node *spare = (struct node *)nodes->start;
  const uint8_t *block = counts + values.offset;
  for (size_t i = 0; spare && addresses.table && i < image->num_records; ++i) {
    const uint8_t *record = ep_image_record(image, i);
    if (!ep_record_has_sites(EP_RECORD, record))
      continue;
    list_block(image, record, block, &addresses, &spare);
    block += ep_block_size(image, record);
  }
  ep_targets_free(&addresses);
}
