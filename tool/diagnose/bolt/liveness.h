// Whether x16 is read before it is written, on some path from a stub's target.

#ifndef EVERPROF_BOLT_LIVENESS_H
#define EVERPROF_BOLT_LIVENESS_H

#include "stubs.h"

/// In rising order of danger.
enum liveness { X16_DEAD, X16_UNDECIDED, X16_LIVE };

/// Returns an answer for each stub. No instruction is looked at more than a few
/// times, however many stubs lead to it.
enum liveness *find_liveness(const struct code *code, stubs stubs);

#endif
