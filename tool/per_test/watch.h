// Keeps the log of one folder, in which any number of processes are recording.
// These functions fail on any error. Threads may use different watches at once.

#ifndef EVERPROF_PER_TEST_WATCH_H
#define EVERPROF_PER_TEST_WATCH_H

#include "profile/test_log.h"

struct watch;

/// `folder` ends in a slash. Its first period is of these tests.
struct watch *start_watching(const char *folder, strings names);

/// Logs what has been counted since the last call, and begins a period.
void begin_period(struct watch *self, enum period_cause cause, strings names);

/// Whether any process is recording there.
bool has_writers(struct watch *watch);

#endif
