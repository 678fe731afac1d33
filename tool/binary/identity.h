// What a profile and a binary both say of a module, and so how to match them.

#ifndef EVERPROF_IDENTITY_H
#define EVERPROF_IDENTITY_H

#include "format/format.h"

struct identity {
  uint64_t records; ///< The sum of hash_of_record over its functions.
  uint64_t build_id_size;
  uint8_t build_id[32];
};

static inline uint64_t hash_of_record(const uint8_t *record) {
  return ep_hash(ep_hash(0, ep_load64(record + EP_RECORD_NAME)),
                 ep_load64(record + EP_RECORD_HASH));
}

static inline uint64_t hash_of_build_id(const struct identity *identity) {
  return ep_hash_bytes(0, identity->build_id, sizeof identity->build_id);
}

static inline void set_build_id(struct identity *identity, const uint8_t *bytes,
                                size_t size) {
  identity->build_id_size = ep_min(size, sizeof identity->build_id);
  if (!size)
    return;
  memcpy(identity->build_id, bytes, identity->build_id_size);
  // BOLT flips the last bit, and changes nothing that a profile depends on.
  identity->build_id[identity->build_id_size - 1] |= 1;
}

#endif
