// Numbers a set of values from 0, so that an array can hold a note on each. The
// C API has no map from values.

#ifndef EVERPROF_NUMBERING_H
#define EVERPROF_NUMBERING_H

#include "list.h"

#include <llvm-c/Types.h>
#include <stdint.h>

typedef EP_LIST(LLVMValueRef) ep_values;

static inline int ep_compare_addresses(const void *left, const void *right) {
  return EP_COMPARE(*(const uintptr_t *)left, *(const uintptr_t *)right);
}

/// Reorders the values. The order differs from run to run, so nothing that is
/// emitted may follow it.
static inline void ep_number(ep_values *values) {
  EP_SORT(*values, ep_compare_addresses);
}

/// Whether a value is one of those that have been numbered.
static inline bool ep_is_among(const ep_values *values, LLVMValueRef value) {
  return values->count && bsearch(&value, values->items, values->count,
                                  sizeof(LLVMValueRef), ep_compare_addresses);
}

/// The number of a value, which must be among those that have been numbered.
static inline size_t ep_number_of(const ep_values *values, LLVMValueRef value) {
  const LLVMValueRef *found =
      bsearch(&value, values->items, values->count, sizeof(LLVMValueRef),
              ep_compare_addresses);
  return (size_t)(found - values->items);
}

#endif
