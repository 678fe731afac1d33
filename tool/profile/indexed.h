#ifndef EVERPROF_PROFILE_INDEXED_H
#define EVERPROF_PROFILE_INDEXED_H

#include "profdata.h"

/// Maps a .profdata file for good, or fails.
struct ep_profdata open_indexed(const char *path);

#endif
