#ifndef EVERPROF_HOST_CHECK_H
#define EVERPROF_HOST_CHECK_H

#include <stdbool.h>

/// Whether the LLVM that has loaded the plugin numbers its intrinsics as the
/// headers do. No two major versions do. plugin.cpp defines this.
bool ep_host_has_same_intrinsics(void);

#endif
