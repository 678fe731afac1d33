// Divides what has been recorded into *scenes*: sets of counts in each of which
// the open calls are to be looked for by themselves. A test that has ended
// properly is in none, so what its exceptions have left behind is not in the
// way.

#ifndef EVERPROF_REPORT_SCENES_H
#define EVERPROF_REPORT_SCENES_H

#include "profile/finding.h"
#include "profile/folded.h"

struct scene {
  const char *test; ///< Or null.
  /// The second is read just after the first, and only if a program is running.
  folded_modules earlier, later;
  bool is_running;
  strings profiles; ///< Those whose lanes have the threads.
};

typedef EP_LIST(struct scene) scenes;

/// With a `test`, they are all the runs of that one, however they have ended.
scenes find_scenes(struct recorded recorded, const char *test,
                   struct modules *modules);

#endif
