// The names of functions, as their authors wrote them.

#ifndef EVERPROF_NAMES_H
#define EVERPROF_NAMES_H

#include "model/model.h"
#include "toolchain/installation.h"

/// Replaces the names that profiles have. One run of llvm-cxxfilt demangles
/// them all. If that fails, this says so, and they stay mangled.
void make_readable(strings names, const struct build *build);

/// Returns the first name of each of the model's functions, source by source.
strings readable_names(const struct model *model, const struct build *build);

#endif
