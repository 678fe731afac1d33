// A *family* is a process that begins and ends tests, and its descendants. It
// records in a folder of its own, so that all that is counted there belongs to
// its test. A descendant that has tests too starts another family, whose counts
// then belong to the tests of both. Like a lane, a folder is used again once
// its processes have ended.

#ifndef EVERPROF_PER_TEST_FAMILIES_H
#define EVERPROF_PER_TEST_FAMILIES_H

#include "support/basics.h"

#include "format/test_request.h"

#include <sys/types.h>

/// Where `everprof run` records.
struct run_place {
  const char *folder;  ///< Absolute, and with no percent sign.
  const char *prefix;  ///< See finding.h.
  const char *pattern; ///< That the command is given.
  const char *test;    ///< That of --test, or null.
};

struct test_call {
  pid_t pid;
  uint64_t process; ///< Its token.
  const char *pattern;
  const char *name; ///< Empty if its test ends.
};

/// Sets `pattern` with EP_MOVE_FIRST. Any thread may call it.
enum ep_test_reply answer_call(const struct run_place *run,
                               struct test_call call, const char **pattern);

/// Logs what is left. Returns whether any test has been begun.
bool close_families(const struct run_place *run);

#endif
