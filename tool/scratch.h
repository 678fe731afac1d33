// Making files, so that a failure or a signal leaves none half made.

#ifndef EVERPROF_SCRATCH_H
#define EVERPROF_SCRATCH_H

#include <stdio.h>

/// Makes the folder and those above it, or fails.
void make_folders(const char *path);

/// A file that takes the place of `path` only once it is whole. A pipe or
/// device is simply written to. Both functions fail on any error.
struct output_file {
  const char *path, *temporary;
  FILE *stream;
};
struct output_file create_output(const char *path);
void commit_output(struct output_file *file);

/// A new name in a folder that is removed at exit, and on the usual signals.
const char *scratch_path(void);
/// Such a name for a file that exists, which any program can be told safely.
const char *scratch_link(const char *path);

#endif
