// Making files, so that a failure or a signal leaves none half made.

#ifndef EVERPROF_SUPPORT_SCRATCH_H
#define EVERPROF_SUPPORT_SCRATCH_H

#include <stdbool.h>
#include <stdio.h>

/// Makes the folder and those above it, or fails.
void make_folders(const char *path);

/// A file that takes the place of `path`, or of what a link leads to, only once
/// it is whole. What is no plain file is written into where it stands: "-" for
/// standard output, a descriptor such as /dev/stdout, a pipe or a device. These
/// functions fail on any error.
struct output_file {
  const char *path, *temporary;
  FILE *stream;
};
struct output_file create_output(const char *path);
void commit_output(struct output_file *file);
void copy_to_output(const char *from, const char *path);

bool is_standard_output(const char *path);

/// Like show_progress, unless the file goes to the terminal itself.
void show_writing(const struct output_file *file, const char *what, size_t done,
                  size_t total);

/// A new name in a folder that is removed at exit, and on the usual signals.
const char *scratch_path(void);
/// Such a name for a file that exists, which any program can be told safely.
const char *scratch_link(const char *path);
/// Removes that folder now, for a process that is about to end in another way.
void remove_scratch(void);

#endif
