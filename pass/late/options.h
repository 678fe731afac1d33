// The kinds of counter that the late passes can make, and how those passes
// fail.

#ifndef EVERPROF_LATE_OPTIONS_H
#define EVERPROF_LATE_OPTIONS_H

#include <stdbool.h>

enum ep_counters {
  EP_MODULE_BIAS,
  EP_THREAD_BIAS,
  EP_NO_BIAS,
  EP_HITS,
  EP_HITS_WITH_NO_BIAS
};

static inline bool ep_are_hits(enum ep_counters counters) {
  return counters == EP_HITS || counters == EP_HITS_WITH_NO_BIAS;
}

static inline bool ep_has_bias(enum ep_counters counters) {
  return counters != EP_NO_BIAS && counters != EP_HITS_WITH_NO_BIAS;
}

struct ep_outcome {
  bool changed;
  const char *error; ///< Null, or the cause and the remedy.
};

#endif
