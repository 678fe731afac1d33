// Writes stacks as `everprof where` shows them.

#ifndef EVERPROF_FORMATS_STACKS_H
#define EVERPROF_FORMATS_STACKS_H

#include "stacks/stacks.h"

/// Both write to standard output. The first returns whether `most_frames` has
/// cut the list short.
bool show_stacks(const struct stops *stops, size_t most_frames);
void write_stacks_as_json(const struct stops *stops);

#endif
