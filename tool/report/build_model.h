// Makes the model, module by module: from its binary, with the counts of
// all the profiles that have been traced to it, and from what the saved reports
// have of it.

#ifndef EVERPROF_REPORT_BUILD_MODEL_H
#define EVERPROF_REPORT_BUILD_MODEL_H

#include "evidence.h"
#include "saved/saver.h"

/// `empty` has only the model's wishes set. Each module also goes to `saver`,
/// unless that is null. This uses up the counts in `evidence`.
struct model *build_model(struct evidence *evidence, struct model empty,
                          struct saver *saver);

#endif
