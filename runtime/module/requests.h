// One module's part in a call that reaches the whole process.

#ifndef EVERPROF_REQUESTS_H
#define EVERPROF_REQUESTS_H

#include "../include/everprof.h"
#include "../process/process.h"
#include "../profile/sink.h"

/// Measures or writes, module after module, the counts since the last reset.
struct ep_export {
  struct ep_sink *sink; ///< Null to measure only.
  bool only_measured;   ///< Skip modules loaded since the last measuring.
  uint64_t version;     ///< Set by the first module; others must agree.
  uint64_t size;
};

/// Offers a profile to each module until one recognises it.
struct ep_import {
  const struct ep_profile *profile;
  const uint8_t *bytes; ///< From its header on.
  bool merge;           ///< False to check only.
  bool recognised;
};

struct ep_listed_module {
  enum everprof_state state;
  uint64_t identity;
  char path[EP_PATH_MAX], profile[EP_PATH_MAX];
};

/// Counts the modules that have counters, and lists them if there is room.
struct ep_description {
  struct ep_listed_module *modules;
  size_t count;
};

EP_PRIVATE ep_error ep_perform(enum ep_verb verb, void *argument);

#endif
