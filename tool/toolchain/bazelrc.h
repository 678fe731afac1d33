// The options with which `bazel coverage` builds, records and reports through
// everprof. The other half is the repository in bazel/.

#ifndef EVERPROF_TOOLCHAIN_BAZELRC_H
#define EVERPROF_TOOLCHAIN_BAZELRC_H

#include "recipe.h"

/// Prints the lines of a .bazelrc, or fails if the recipe is not for Bazel.
void print_bazelrc(const struct recipe *recipe);

#endif
