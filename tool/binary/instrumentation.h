// What can be learned of a binary's instrumentation without running it.

#ifndef EVERPROF_BINARY_INSTRUMENTATION_H
#define EVERPROF_BINARY_INSTRUMENTATION_H

#include "identity.h"
#include "object.h"

enum runtime { NO_RUNTIME, OUR_RUNTIME, STOCK_RUNTIME };

enum bias {
  BIAS_UNKNOWN,  ///< There are no symbols to tell by.
  BIAS_NONE,     ///< No code adds one.
  BIAS_LOST,     ///< Code adds one, but stock's runtime takes it for its own.
  BIAS_LLVM,     ///< From -runtime-counter-relocation.
  BIAS_EVERPROF, ///< From the plugin; likewise the next two.
  BIAS_THREAD,
  BIAS_DIRECT,
  BIAS_NONE_OR_LOST, ///< The code is for a machine that is not looked into.
};

struct instrumentation {
  enum container container;
  bool has_counters, has_coverage_map, has_coverage_records, has_value_sites;
  bool has_symbols; ///< Those of the instrumentation, at least.
  bool owns_pages;  ///< So that the profile can be mapped over the counters.
  bool exports_default_bias;
  /// It is stripped, and has the counters of a coverage build but no mapping.
  bool has_lost_mapping;
  enum runtime runtime;
  enum bias bias;
  unsigned raw_version; ///< 0 if there is no telling.
  struct identity identity;
  /// identity.records, as it would be if the raw version were 8, 9, 10 or 11.
  uint64_t records[EP_NEWEST_RAW - EP_OLDEST_RAW + 1];
  /// For stock on Windows, whose records cannot be found; otherwise 0.
  uint64_t stock_names_size;
};

/// The remedy for a binary that has lost its mapping.
#define KEEP_MAPPING                                                           \
  "strip it with GNU strip, or with 'llvm-strip "                              \
  "--keep-section=__llvm_covmap --keep-section=__llvm_covfun'"

/// Returns null, or what is wrong with the file.
const char *read_instrumentation(struct bytes file,
                                 struct instrumentation *facts);

/// The part of that which LLVM has no hand in.
void gather_instrumentation(const struct object *object, void *result);

#endif
