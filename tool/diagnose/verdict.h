// What the facts of a binary mean for its counts, and what to do about it.

#ifndef EVERPROF_DIAGNOSE_VERDICT_H
#define EVERPROF_DIAGNOSE_VERDICT_H

#include "binary/instrumentation.h"

enum safety { SAFE, UNSAFE, SAFETY_UNKNOWN };

struct verdict {
  enum safety safety;           ///< Whether its counts survive a kill.
  const char *problem, *remedy; ///< Both null if all is well.
  const char *note;             ///< A condition or limit, or null.
};

/// The binary must have counters.
struct verdict judge(const struct instrumentation *facts);

#endif
