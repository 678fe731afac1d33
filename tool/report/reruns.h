#ifndef EVERPROF_REPORT_RERUNS_H
#define EVERPROF_REPORT_RERUNS_H

#include "support/basics.h"

/// Removes from a list of tests' folders each run of an older build: one whose
/// test has run again since, with another build at the path of some binary.
void drop_replaced_runs(strings *folders);

#endif
