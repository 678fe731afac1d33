// What the facts of a binary mean for its counts, and what to do about it.

#ifndef EVERPROF_VERDICT_H
#define EVERPROF_VERDICT_H

#include "facts.h"

enum safety { SAFE, UNSAFE, SAFETY_UNKNOWN };

struct verdict {
  enum safety safety;           ///< Whether its counts survive a kill.
  const char *problem, *remedy; ///< Both null if all is well.
  const char *note;             ///< A condition or limit, or null.
};

/// The remedy for a binary that has lost its mapping.
#define KEEP_MAPPING                                                           \
  "strip it with GNU strip, or with 'llvm-strip "                              \
  "--keep-section=__llvm_covmap --keep-section=__llvm_covfun'"

/// The binary must have counters.
struct verdict judge(const struct facts *facts);

#endif
