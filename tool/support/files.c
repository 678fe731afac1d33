#include "files.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const char *open_input(const char *path, int *fd, struct stat *status) {
  *fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (*fd < 0)
    return strerror(errno);
  const char *fault = fstat(*fd, status)         ? strerror(errno)
                      : S_ISREG(status->st_mode) ? NULL
                      : S_ISDIR(status->st_mode) ? "it is a folder"
                                                 : "it is not a regular file";
  if (fault)
    close(*fd);
  return fault;
}

/// It closes the descriptor.
static const char *map_descriptor(int fd, size_t size, struct bytes *file) {
  void *start = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0) : NULL;
  const char *fault = !start                ? "it is empty"
                      : start == MAP_FAILED ? strerror(errno)
                                            : NULL;
  close(fd);
  *file = fault ? (struct bytes){0} : (struct bytes){start, size};
  return fault;
}

const char *map_file(const char *path, struct bytes *file) {
  int fd;
  struct stat status = {0};
  const char *fault = open_input(path, &fd, &status);
  return fault ? fault : map_descriptor(fd, (size_t)status.st_size, file);
}

void unmap_file(struct bytes file) { munmap((void *)file.start, file.size); }

enum { LEAST_MAPPED = 1 << 20 };

const char *map_or_copy_file(const char *path, struct bytes *file) {
  int fd;
  struct stat status = {0};
  *file = (struct bytes){0};
  const char *fault = open_input(path, &fd, &status);
  if (fault)
    return fault;
  if (!status.st_size || status.st_size >= LEAST_MAPPED)
    return map_descriptor(fd, (size_t)status.st_size, file);
  uint8_t *copy = ep_check_memory(malloc((size_t)status.st_size));
  ssize_t size = read(fd, copy, (size_t)status.st_size);
  fault = size < 0 ? strerror(errno) : NULL;
  close(fd);
  *file = (struct bytes){copy, (size_t)MAX(size, 0)};
  return fault;
}

void free_mapped_or_copied(struct bytes file) {
  if (file.size < LEAST_MAPPED)
    free((void *)file.start);
  else
    unmap_file(file);
}

bool is_folder(const char *path) {
  struct stat status;
  return !stat(path, &status) && S_ISDIR(status.st_mode);
}

bool is_build_folder(const char *path) {
  static const char *const marks[] = {"CMakeCache.txt", "meson-private",
                                      "build.ninja", "config.status",
                                      "CACHEDIR.TAG"};
  bool is = !strcmp(base_name(path), "CMakeFiles");
  for (size_t i = 0; !is && i < G_N_ELEMENTS(marks); ++i) {
    g_autofree char *mark = g_build_filename(path, marks[i], NULL);
    is = !access(mark, F_OK);
  }
  return is;
}

bool is_in_build_folder(const char *top, const char *name) {
  bool is = false;
  for (const char *slash = name; !is && (slash = strchr(slash + 1, '/'));) {
    g_autofree char *path =
        g_strdup_printf("%s/%.*s", top, (int)(slash - name), name);
    is = is_build_folder(path);
  }
  return is;
}

void check_exists(const char *path, const char *origin) {
  if (access(path, F_OK))
    fail("%s names '%s', and there is no such file or folder", origin, path);
}

bool is_from_windows(const char *path) {
  return (isalpha((unsigned char)*path) && path[1] == ':') ||
         g_str_has_prefix(path, "\\\\");
}

bool lies_in(const char *path, const char *place) {
  size_t length = strlen(place);
  return length && !strncmp(path, place, length) &&
         (!path[length] || path[length] == '/' || place[length - 1] == '/');
}

const char *base_name(const char *path) {
  bool windows = is_from_windows(path);
  const char *name = path + strlen(path);
  while (name > path && name[-1] != '/' && !(windows && name[-1] == '\\'))
    --name;
  return name;
}

const char *folder_of(const char *path) {
  return g_strdup_printf("%.*s", (int)(base_name(path) - path), path);
}

const char *absolute(const char *path) {
  if (*path == '/')
    return path;
  static const char *folder;
  if (!folder) {
    const char *real = realpath(".", NULL);
    if (!real)
      fail("cannot find the current folder: %s", strerror(errno));
    folder = real[1] ? g_strdup_printf("%s/", real) : real;
  }
  return *path ? g_strdup_printf("%s%s", folder, path) : folder;
}

const char *find_upwards(const char *name) {
  char *folder = g_strdup(absolute("")), *found = NULL;
  for (char *slash; !found && (slash = strrchr(folder, '/'));) {
    *slash = '\0';
    found = g_strdup_printf("%s/%s", folder, name);
    if (access(found, F_OK)) {
      free(found);
      found = NULL;
    }
  }
  free(folder);
  return found;
}

const char *shortened(const char *path) {
  const char *here = absolute("");
  return g_str_has_prefix(path, here) ? path + strlen(here) : path;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool find_files(const char *path, bool (*wanted)(const char *path),
                strings *found) {
  if (!is_folder(path)) {
    EP_APPEND(*found, path);
    return true;
  }
  FTS *walk = fts_open((char *[]){(char *)path, NULL},
                       FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
  if (!walk)
    fail("cannot read the folder '%s': %s", path, strerror(errno));
  bool complete = true;
  for (const FTSENT *entry; (entry = fts_read(walk));) {
    int kind = entry->fts_info;
    if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS) {
      if (entry->fts_errno == ENOENT) // It has only just been removed.
        continue;
      warn("cannot read '%s': %s", entry->fts_path, strerror(entry->fts_errno));
      complete = false;
    } else if ((kind == FTS_F || kind == FTS_SL) && wanted(entry->fts_path)) {
      EP_APPEND(*found, g_strdup(entry->fts_path));
    }
  }
  fts_close(walk);
  return complete;
}

bool is_new_file(struct table *seen, const char *path) {
  struct stat status;
  return stat(path, &status) ||
         add_hash(seen, ep_hash(ep_hash(0, status.st_dev), status.st_ino));
}

void drop_repeated_files(strings *paths) {
  struct table seen = {0};
  size_t kept = 0;
  for (size_t i = 0; i < paths->count; ++i)
    if (is_new_file(&seen, paths->items[i]))
      paths->items[kept++] = paths->items[i];
  paths->count = kept;
  free_table(&seen);
}
