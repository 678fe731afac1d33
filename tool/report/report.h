// A report, from profiles to outputs. Each step takes what earlier ones have
// returned, and has a header of its own:
//
//   request --> recordings --> binaries --+
//          |                              +--> evidence --> model --> outputs
//          +------------------> shards ---+         |
//                                                   +--> merged profile
//
// A step names whatever it cannot use with leave_out, and goes on.

#ifndef EVERPROF_REPORT_REPORT_H
#define EVERPROF_REPORT_REPORT_H

#include "request.h"

/// Takes all the steps, and returns the exit status.
int make_report(struct request *request);

#endif
