// Gives the functions of a folder that has a log a run for each test that ran
// them.

#ifndef EVERPROF_REPORT_NAMED_TESTS_H
#define EVERPROF_REPORT_NAMED_TESTS_H

#include "recordings.h"

/// `unlogged` starts as the counts of the folder's profiles, without the kept
/// hits. It is empty if they have been folded, since the log is then complete.
void add_logged_tests(struct recordings *recordings, const char *path,
                      struct sums *unlogged);

#endif
