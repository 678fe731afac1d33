// Where the commands look for profiles.

#ifndef EVERPROF_PROFILE_FINDING_H
#define EVERPROF_PROFILE_FINDING_H

#include "support/basics.h"

/// Where `everprof run` puts them unless it is told otherwise.
#define DEFAULT_FOLDER "everprof-profiles"

/// That folder if it exists, or else the current one.
const char **default_place(void);

/// Each file among `places`, and each *.profraw, folded test and log below a
/// folder, once. Returns false if a folder could not be read, and has been
/// named.
bool find_profiles(strings places, strings *paths);

bool is_profile_name(const char *path);
bool is_folded_name(const char *path);
bool is_log_name(const char *path);

// `everprof run` starts the names of what it records with a *prefix*, and
// leaves a *mark*, which is a hidden, empty file of that name. The prefix has a
// number that stays with the folder, and one for the run. So what a daemon from
// an earlier run writes again can be told from what a user has copied in.

/// For a run that replaces those with these marks.
const char *new_run_prefix(strings marks);

struct recorded {
  strings profiles; ///< Those of no test.
  strings tests;    ///< Their folders; see test_folder.h.
  strings outdated_profiles, outdated_tests; ///< Those of an earlier run.
  strings run_marks;
};

/// Appends a file, or what is below a folder. Returns as find_profiles does.
bool find_recorded(const char *place, struct recorded *found);

#endif
