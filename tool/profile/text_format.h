// Reads and writes what `llvm-profdata merge --text` writes for a coverage
// profile.

#ifndef EVERPROF_PROFILE_TEXT_FORMAT_H
#define EVERPROF_PROFILE_TEXT_FORMAT_H

#include "binary/coverage_map.h"
#include "counts.h"

/// Adds the counts in the file to `counts`, and the functions' names to `map`.
/// Fails if the file cannot be read.
void read_text_profile(const char *path, struct counts *counts,
                       struct coverage_map *map);

/// Returns how many functions it has left out, because the map lacks their
/// names or the format cannot hold those.
size_t write_text_profile(FILE *to, const struct counts *counts,
                          const struct coverage_map *map);

#endif
