// Compares a finished model with that of an earlier report.

#ifndef EVERPROF_PATCH_BASELINE_H
#define EVERPROF_PATCH_BASELINE_H

#include "model/model.h"

/// Sets the model's baseline. `old` must have kept its old versions.
void compare_with_baseline(struct model *model, const struct model *old,
                           const char *name);

#endif
