// Opens the coverage map of a program, a library, an object or an archive.

#ifndef EVERPROF_BINARY_OPEN_BINARY_H
#define EVERPROF_BINARY_OPEN_BINARY_H

#include "coverage_map.h"

/// It starts as zeros.
struct binary {
  struct coverage_map map;
  EP_LIST(struct bytes) files; ///< What the map points into.
};

/// Returns null, or why it cannot. Close it in either case.
const char *open_binary(const char *path, struct binary *binary);
void close_binary(struct binary *binary);

#endif
