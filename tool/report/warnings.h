// What a user should know of a finished model, since it may change a verdict.

#ifndef EVERPROF_REPORT_WARNINGS_H
#define EVERPROF_REPORT_WARNINGS_H

#include "evidence.h"

/// Names each source that has changed since it was measured, with leave_out.
void check_versions(const struct model *model);

/// Names each filter, pattern and marker that has matched nothing. Fails for a
/// place of sources that does not even exist.
void check_filters(const struct evidence *evidence, const struct model *model);

/// Names the functions and the decisions that clang has compiled but not
/// mapped.
void check_mapping(const struct model *model);

#endif
