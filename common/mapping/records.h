// The section __llvm_covfun, or .lcovfun on Windows, which has a record for
// each function: a header, the mapping, and zeros up to a multiple of 8 bytes.

#ifndef EVERPROF_MAPPING_RECORDS_H
#define EVERPROF_MAPPING_RECORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct ep_function_record {
  /// With these two, llvm-cov finds the function's counters in a profile.
  uint64_t name_hash, function_hash;
  uint64_t file_names_hash; ///< Finds those of the translation unit.
  const uint8_t *mapping;   ///< In the section.
  uint32_t mapping_size;
};

/// Set `bytes` and `size` to the section's, and the rest to zeros.
struct ep_record_reader {
  const uint8_t *bytes;
  size_t size, offset;
  const char *fault; ///< Null, or why the records ended early.
};

/// Returns false after the last record, or at a fault.
bool ep_next_function_record(struct ep_record_reader *reader,
                             struct ep_function_record *record);

#endif
