// Value profiles, kept as fixed slots inside valid value blocks, so that they
// can be updated in the mapped file.
//
// A block is its size and number of kinds; then, for each kind that has sites,
// the kind, the number of sites, a byte for each site giving its number of
// slots, padding to 8, and the slots.

#ifndef EVERPROF_VALUES_H
#define EVERPROF_VALUES_H

#include "image.h"

/// At a call or vtable site, `value` is a key from targets.h, or 0 if the slot
/// is free. At a memop site, it is the smallest size of the slot's bucket.
struct ep_slot {
  uint64_t value, count;
};

enum {
  EP_DEFAULT_CALL_SLOTS = 8,
  EP_MAX_CALL_SLOTS = 255,
  EP_MEMOP_SLOTS = 22,
};

static inline unsigned ep_slots_per_site(const struct ep_image *image,
                                         unsigned kind) {
  return kind == EP_MEMOP_SIZE ? EP_MEMOP_SLOTS : image->call_slots;
}

/// The bytes before the first slot of a kind.
static inline size_t ep_kind_header_size(uint32_t sites) {
  return sites ? 8 + ep_align(sites, 8) : 0;
}

/// The sites of one kind in a record's block.
struct ep_site_run {
  size_t offset; ///< Of the first slot, from the start of the block.
  uint32_t sites, slots_per_site;
};

/// For EP_VALUE_KINDS, the offset is the end of the block.
static inline struct ep_site_run ep_site_run(const struct ep_image *image,
                                             const uint8_t *record,
                                             unsigned kind) {
  struct ep_site_run run = {.offset = 8};
  for (unsigned k = 0; k <= kind; ++k) {
    run.offset +=
        (size_t)run.sites * run.slots_per_site * sizeof(struct ep_slot);
    run.sites = ep_record_sites(EP_RECORD, record, k);
    run.slots_per_site = ep_slots_per_site(image, k);
    run.offset += ep_kind_header_size(run.sites);
  }
  return run;
}

/// `record` must have sites.
static inline size_t ep_block_size(const struct ep_image *image,
                                   const uint8_t *record) {
  return ep_site_run(image, record, EP_VALUE_KINDS).offset;
}

/// LLVM's buckets: 0 to 8, then each power of two up to 512 and each range
/// between them, then 513 and more.
static inline unsigned ep_memop_bucket(uint64_t size) {
  if (size <= 8)
    return (unsigned)size;
  if (size > 512)
    return EP_MEMOP_SLOTS - 1;
  unsigned log = 63 - (unsigned)__builtin_clzll(size);
  return 2 * log + 2 + ((size & (size - 1)) != 0);
}

static inline uint64_t ep_memop_value(unsigned bucket) {
  return bucket <= 8 ? bucket : (UINT64_C(1) << (bucket / 2 - 1)) + bucket % 2;
}

/// Adds to the slot of `key`, safely among threads. A full site does as stock's
/// does: its smallest count shrinks, and gives way once it would reach zero.
EP_PRIVATE void ep_site_add(struct ep_slot *site, unsigned slots, uint64_t key,
                            uint64_t count);

#endif
