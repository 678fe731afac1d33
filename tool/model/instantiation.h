// Lays one function's counts against its mapping.

#ifndef EVERPROF_MODEL_INSTANTIATION_H
#define EVERPROF_MODEL_INSTANTIATION_H

#include "model.h"
#include "profile/counts.h"

/// What is known of a function besides its mapping.
struct function_evidence {
  const struct function_counts *counts; ///< Null if it has never been loaded.
  /// The profiles are LLVM 18's, which numbers test vectors in another way.
  bool has_old_bitmaps;
  bool has_hits; ///< Its counters say only whether their code has run.
};

/// Fills the regions, the decisions and the key. The name's hash and the source
/// of each file must be set. Returns null, or what is wrong with the mapping.
const char *evaluate_instantiation(struct instantiation *self,
                                   const struct ep_mapping *mapping,
                                   struct function_evidence evidence);

/// For one that is made in another way: there must be room for the region, and
/// each file's `expansion` must have started as EP_NONE.
void append_region(struct instantiation *self, struct region region);
uint64_t key_of(const struct instantiation *self);

bool has_wanted_text(const struct instantiation *function);

/// Adds the counts of each of `more` to one that has the same key, or else adds
/// it to `all`. Frees the list `more`.
void absorb_all(instantiations *all, struct table *by_key, instantiations more);

void free_instantiation(struct instantiation *self);

/// From the start of the first region in a file to the end of the last, without
/// line marks. The file must have a region.
struct range extent_of(const struct instantiation *self, uint32_t file);

/// With line marks, which can go further than the regions of a function that is
/// in a macro's argument.
uint32_t last_line_of(const struct instantiation *self);

void add_outcomes(struct outcomes *sum, const struct outcomes *more);

#endif
