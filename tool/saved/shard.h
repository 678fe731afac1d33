// Reads a saved report: first what it says of its sources and modules, and then
// one module at a time. In between it is closed, since there may be thousands.

#ifndef EVERPROF_SHARD_H
#define EVERPROF_SHARD_H

#include "function_codec.h"

#include <sys/stat.h>

/// What a shard knows of one source.
struct saved_source {
  const char *digest; ///< Null if its text was not at hand. Equal ones share.
  bool is_included;   ///< The filters let it through.
  struct exclusions exclusions;
  struct bytes line_hashes; ///< Only if old versions are to be kept.
};

struct saved_module {
  const char *name;
  int64_t first_function, last_function;
};

struct shard {
  const char *path;
  struct stat status;
  strings parts; ///< The IDs of the recordings that it is the union of.
  struct legend legend;
  EP_LIST(struct saved_source) sources; ///< One for each of the legend's.
  EP_LIST(struct saved_module) modules;
  /// The numbers of the sources of which it has another version than the
  /// report.
  struct table outdated;
};

/// Fills all but `outdated`. Returns null, or what is wrong and its remedy.
const char *read_shard(struct shard *shard, struct paths *paths,
                       bool wants_tests);

/// Appends the instantiations that have text in a wanted source, and none in an
/// outdated one. Returns null, or what is wrong.
const char *read_saved_module(const struct shard *shard,
                              const struct saved_module *module,
                              instantiations *list);

#endif
