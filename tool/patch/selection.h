// Chooses the tests that a patch could touch. It errs only one way.

#ifndef EVERPROF_PATCH_SELECTION_H
#define EVERPROF_PATCH_SELECTION_H

#include "git.h"
#include "model/model.h"

struct selection {
  test_set tests;
  /// Why all tests must run, and how many more such reasons there are; or null.
  const char *doubt;
  size_t other_doubts;
};

/// The model must have every source, and keep old versions. A change to a file
/// that is `ignored` touches no test.
struct selection select_tests(const struct model *model,
                              const struct paths *paths,
                              const struct base *base, patterns ignored);

/// Adds the tests of some lines. Returns whether any of those is code.
bool add_tests_of_lines(test_set *tests, const struct source *source,
                        struct line_range lines);

#endif
