// Opens the coverage map of a program, a library, an object or an archive.

#ifndef EVERPROF_REPORT_BINARY_H
#define EVERPROF_REPORT_BINARY_H

#include "../binary/coverage_map.h"

/// It starts as zeros.
struct binary {
  struct coverage_map map;
  LIST(struct bytes) files; ///< What the map points into.
};

/// Returns null, or why it cannot. Close it in either case.
const char *open_binary(const char *path, struct binary *binary);
void close_binary(struct binary *binary);

#endif
