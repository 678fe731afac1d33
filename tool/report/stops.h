// Finds where the programs that have recorded somewhere are, or were when they
// ended.

#ifndef EVERPROF_REPORT_STOPS_H
#define EVERPROF_REPORT_STOPS_H

#include "profile/finding.h"
#include "request.h"
#include "stacks/stacks.h"

/// It goes by the request's `test`, and its places of binaries. The functions'
/// names are readable.
struct stops find_stops(struct request *request, struct recorded recorded,
                        bool keeps_left_calls);

#endif
