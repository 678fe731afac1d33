// Turns the address of a function or vtable into a key that is the same in
// every run, whatever ASLR does.
//
// LLVM's reader resolves a call target by looking it up among the function
// addresses of the same profile, but does not mind what those are. So a lane
// gives each function its name hash as its address, and each vtable a made-up
// one.

#ifndef EVERPROF_TARGETS_H
#define EVERPROF_TARGETS_H

#include "image.h"

/// Stands for every target that has no record in this module.
enum { EP_UNKNOWN_TARGET = 1 };

static inline uint64_t ep_function_key(const uint8_t *record) {
  return ep_load64(record + EP_RECORD.function)
             ? ep_load64(record + EP_RECORD_NAME)
             : 0;
}

static inline uint64_t ep_vtable_key(size_t index) {
  return (uint64_t)(index + 1) << 32;
}

struct ep_target {
  uint64_t address, key;
};

/// An open-addressed hash table, at most half full.
struct ep_targets {
  struct ep_target *table;
  size_t mask;
};

EP_PRIVATE ep_error ep_targets_build(struct ep_targets *targets,
                                     const struct ep_image *image);
EP_PRIVATE void ep_targets_free(struct ep_targets *targets);

/// The entry that holds `address`, or else the free one that would.
static inline struct ep_target *ep_targets_probe(struct ep_targets targets,
                                                 uint64_t address) {
  size_t i = (address * UINT64_C(0x9e3779b97f4a7c15)) >> 32 & targets.mask;
  while (targets.table[i].address != address && targets.table[i].address)
    i = (i + 1) & targets.mask;
  return &targets.table[i];
}

static inline uint64_t ep_target_key(struct ep_targets targets,
                                     uint64_t address) {
  uint64_t key = ep_targets_probe(targets, address)->key;
  return key ? key : EP_UNKNOWN_TARGET;
}

#endif
