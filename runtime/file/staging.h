// Stock's runtime empties default.profraw when it starts, which would raise
// SIGBUS in every program that had the file mapped. So counts for that name are
// *staged* in a file beside it, which its last user hands over.
//
// Each path here is that of a staging file.

#ifndef EVERPROF_STAGING_H
#define EVERPROF_STAGING_H

#include "store.h"

/// Turns the path of a default profile into that of its staging file. Returns
/// false, and leaves it, if there is no room.
EP_PRIVATE bool ep_stage_path(char path[EP_PATH_MAX]);

/// Removes the default profile of an earlier run.
EP_PRIVATE void ep_staging_begin(struct ep_store *store, const char *path);

/// Moves the file's profiles to the default one, unless either is in use or
/// LLVM could not read them together. A failure loses nothing.
EP_PRIVATE ep_error ep_staging_hand_over(struct ep_store *store,
                                         const char *path);

#endif
