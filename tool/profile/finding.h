// Where the commands look for profiles.

#ifndef EVERPROF_PROFILE_FINDING_H
#define EVERPROF_PROFILE_FINDING_H

#include "support/basics.h"

/// Where `everprof run` puts them unless it is told otherwise.
#define DEFAULT_FOLDER "everprof-profiles"

/// That folder if it exists, or else the current one.
const char **default_place(void);

/// Each file among `places`, and each *.profraw and folded test below a folder,
/// once. Returns false if a folder could not be read, and has been named.
bool find_profiles(strings places, strings *paths);

bool is_profile_name(const char *path);
bool is_folded_name(const char *path);

// `everprof run` starts the names of what it records with a *prefix* of its
// own, and leaves a hidden, empty file of that name. A daemon from an earlier
// run may write its files again, and they are then known for not this run's.
#define RUN_PREFIX "run-%08x-"

struct recorded {
  strings profiles; ///< Those of no test.
  strings tests;    ///< Their folders; see test_folder.h.
  strings outdated_profiles, outdated_tests; ///< Those of an earlier run.
  strings run_marks;
};

/// Appends a file, or what is below a folder. Returns as find_profiles does.
bool find_recorded(const char *place, struct recorded *found);

#endif
