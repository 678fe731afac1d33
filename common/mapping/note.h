// The two marks that the plugin leaves on a function when it measures lines: a
// note after the mapping, and a tag in the hash. Both are stored in users'
// files, so their numbers never change.

#ifndef EVERPROF_MAPPING_NOTE_H
#define EVERPROF_MAPPING_NOTE_H

#include "mapping.h"

/// That a function's lines are measured, or why they are not.
enum ep_note {
  EP_NO_NOTE,         ///< The plugin has not tried.
  EP_MEASURED,        ///< All of it.
  EP_PARTLY_MEASURED, ///< Some branches could not be tied to the code.
  EP_NO_LOCATIONS,    ///< Its code does not say which line it comes from.
  EP_NO_COLUMNS,      ///< It gives lines, but not columns.
  EP_OTHER_LOCATIONS, ///< It gives other lines than the mapping does.
  EP_BYTE_COUNTERS,   ///< Its counters are clang's single bytes.
  EP_UNUSUAL_CODE,    ///< Its counters are not where clang puts them.
  EP_NOTE_COUNT,
};

/// The mapping's trailer is this byte, the note, and then as a LEB128 how many
/// counters the function had before it was measured. call_sites.h has the rest.
enum { EP_NOTE_MAGIC = 0xe7, EP_NOTE_SIZE = 2 };

/// A note from a later release reads as EP_UNUSUAL_CODE.
static inline enum ep_note ep_note_of(const struct ep_mapping *mapping) {
  const uint8_t *trailer = mapping->trailer.items;
  if (mapping->trailer.count < EP_NOTE_SIZE || trailer[0] != EP_NOTE_MAGIC)
    return EP_NO_NOTE;
  return trailer[1] < EP_NOTE_COUNT ? trailer[1] : EP_UNUSUAL_CODE;
}

static inline void ep_set_note(struct ep_mapping *mapping, enum ep_note note,
                               uint32_t first_new_counter) {
  mapping->trailer.count = 0;
  EP_APPEND(mapping->trailer, EP_NOTE_MAGIC);
  EP_APPEND(mapping->trailer, (uint8_t)note);
  ep_write_leb128(&mapping->trailer, first_new_counter);
}

/// The index of the first counter that measuring has added, or UINT64_MAX if
/// the mapping does not say.
static inline uint64_t ep_first_new_counter(const struct ep_mapping *mapping) {
  if (ep_note_of(mapping) == EP_NO_NOTE)
    return UINT64_MAX;
  const uint8_t *at = mapping->trailer.items + EP_NOTE_SIZE;
  return ep_read_leb128(&at, mapping->trailer.items + mapping->trailer.count);
}

/// The upper half of a hash that is not clang's, because the function has been
/// measured. LLVM keeps the top four bits for its own flags.
#define EP_MEASURED_HASH_TAG UINT64_C(0x0e7e11e5)

static inline uint64_t ep_measured_hash(uint64_t hash) {
  return EP_MEASURED_HASH_TAG << 32 | (uint32_t)hash;
}

static inline bool ep_is_measured_hash(uint64_t hash) {
  return hash >> 32 == EP_MEASURED_HASH_TAG;
}

#endif
