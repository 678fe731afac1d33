// Finds the profiles, tests and saved reports that the user's paths stand for.

#ifndef EVERPROF_REPORT_INPUTS_H
#define EVERPROF_REPORT_INPUTS_H

#include "profile/finding.h"
#include "request.h"

struct inputs {
  struct recorded recorded;
  strings saved; ///< Some may be damaged.
};

/// Only a folder that the user has named stands for its saved reports too.
struct inputs find_inputs(const struct request *request, strings places);

/// Those that have been named, or else where `run` records.
strings places_of(struct request *request);

#endif
