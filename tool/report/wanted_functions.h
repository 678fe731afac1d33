// Finds the functions that have a request's `only_lines`, so that the counts of
// no others need be read.

#ifndef EVERPROF_REPORT_WANTED_FUNCTIONS_H
#define EVERPROF_REPORT_WANTED_FUNCTIONS_H

#include "profile/modules.h"

/// For `choose_functions`, whose context is a `struct request`. Returns null
/// unless the module's binary is still where it was.
const struct table *find_wanted_functions(const struct module *module,
                                          void *context);

#endif
