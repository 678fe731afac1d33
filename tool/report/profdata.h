// Has llvm-profdata merge. It reads raw profiles of only its own version, so
// they go to it in batches, and then the results do. It is not given a file
// that is damaged, mixed or being written to, but a copy of the whole profiles.

#ifndef EVERPROF_REPORT_PROFDATA_H
#define EVERPROF_REPORT_PROFDATA_H

#include "evidence.h"

/// Writes the file for --profdata. Fails if no profile is left to merge.
bool write_profdata(struct evidence *evidence);

/// A correlated module's profiles have no records, and it takes llvm-profdata
/// to supply them. This returns its text format, or null after a message.
const char *correlate(struct evidence *evidence, const struct module *module);

#endif
