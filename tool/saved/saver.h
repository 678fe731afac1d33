// Writes a saved report: each module's instantiations as they go into the
// model, and the rest once that is finished. Any failure is fatal.

#ifndef EVERPROF_SAVER_H
#define EVERPROF_SAVER_H

#include "model/model.h"
#include "profile/finding.h"

struct saver;

/// Nothing happens at `path` until the end.
struct saver *begin_saving(const char *path);

void save_module(struct saver *self, const char *name, instantiations list);

/// `parts` are the IDs of the recordings that it is the union of.
void finish_saving(struct saver *self, const struct model *model, strings parts,
                   const struct recorded *recorded);

#endif
