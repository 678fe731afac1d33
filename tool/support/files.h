// Finding and opening files.

#ifndef EVERPROF_SUPPORT_FILES_H
#define EVERPROF_SUPPORT_FILES_H

#include "bytes.h"
#include "index_table.h"

#include <sys/stat.h>

/// Opens a regular file to read, without waiting on a pipe. Returns null, or
/// why it cannot.
const char *open_input(const char *path, int *fd, struct stat *status);

/// Maps a whole file. Returns null, or why it cannot.
const char *map_file(const char *path, struct bytes *file);
void unmap_file(struct bytes file);
/// The same, but it copies a small file. That is quicker if all is to be read,
/// and a process can have only so many mappings.
const char *map_or_copy_file(const char *path, struct bytes *file);
void free_mapped_or_copied(struct bytes file);

bool is_folder(const char *path);
/// Whether a build system has made the folder its own.
bool is_build_folder(const char *path);
/// Whether a name from `top` leads through such a folder.
bool is_in_build_folder(const char *top, const char *name);
/// Fails unless it does. `origin` is the option that has named it.
void check_exists(const char *path, const char *origin);
/// Whether it starts with a drive, or with two backslashes.
bool is_from_windows(const char *path);
/// Whether the path is that of `place`, or goes on from it after a slash.
bool lies_in(const char *path, const char *place);
/// After the last slash or, in a path from Windows, backslash.
const char *base_name(const char *path);
/// What comes before that: empty, or with its last separator.
const char *folder_of(const char *path);
/// Without following links; the file need not exist.
const char *absolute(const char *path);

/// The path of a file of that name in the current folder, or else in the
/// nearest one above it; or null.
const char *find_upwards(const char *name);

/// Relative to the current folder, if it is absolute and lies in that.
const char *shortened(const char *path);

/// Appends `path` itself, or if it is a folder the files below it that `wanted`
/// accepts, in the order of their names. Names a folder that cannot be read,
/// and then returns false.
bool find_files(const char *path, bool (*wanted)(const char *path),
                strings *found);
/// Whether the set lacked the file under any name. Adds it.
bool is_new_file(struct table *seen, const char *path);
/// Keeps the first name of each file.
void drop_repeated_files(strings *paths);

#endif
