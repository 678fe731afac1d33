// What the plugin can be told to make.

#ifndef EVERPROF_LATE_OPTIONS_H
#define EVERPROF_LATE_OPTIONS_H

#include <stdbool.h>

enum ep_counters {
  EP_THREAD_LANES,
  EP_MODULE_BIAS,
  EP_NO_BIAS,
  EP_HITS,
  EP_HITS_WITH_NO_BIAS
};

enum ep_pinning { EP_PIN_AUTO, EP_PIN_ON, EP_PIN_OFF };

struct ep_options {
  enum ep_counters counters;
  enum ep_pinning pinning;
  /// Code must not jump into the middle of an instruction, as x86.c has it do.
  bool is_for_bolt;
};

static inline bool ep_are_hits(enum ep_counters counters) {
  return counters == EP_HITS || counters == EP_HITS_WITH_NO_BIAS;
}

static inline bool ep_has_bias(enum ep_counters counters) {
  return counters != EP_NO_BIAS && counters != EP_HITS_WITH_NO_BIAS;
}

#endif
