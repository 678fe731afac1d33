// Opening, reading, writing and naming files.

#include "linux.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum { STANDARD_FDS = 3, MAX_LINKS = 40 };

ep_error ep_linux_error(int number) {
  switch (number) {
  case ENOENT:
    return EP_MISSING;
  case EEXIST:
    return EP_EXISTS;
  case EACCES:
  case EPERM:
  case EROFS:
    return EP_DENIED;
  case ENOTDIR:
    return EP_NOT_FOLDER;
  case EISDIR:
    return EP_IS_FOLDER;
  case ENAMETOOLONG:
  case ELOOP:
    return EP_BAD_NAME;
  case ENOSPC:
  case EDQUOT:
    return EP_NO_SPACE;
  case EFBIG:
    return EP_TOO_BIG;
  case EMFILE:
  case ENFILE:
    return EP_NO_FDS;
  case ENOMEM:
    return EP_NO_MEMORY;
  case EPIPE:
  case ENXIO:
    return EP_NO_READER;
  case EIO:
    return EP_IO;
  default:
    return EP_SYSTEM + number;
  }
}

ep_error ep_linux_open(const char *path, int flags, intptr_t *fd) {
  // On a closed standard descriptor, the profile would receive whatever
  // another thread prints. Plug those with descriptors that refuse all I/O.
  struct pollfd standard[STANDARD_FDS] = {{.fd = 0}, {.fd = 1}, {.fd = 2}};
  int plugs[STANDARD_FDS], count = 0;
  bool polled = poll(standard, STANDARD_FDS, 0) >= 0;
  for (int i = 0; i < STANDARD_FDS; ++i)
    if (!polled || standard[i].revents & POLLNVAL)
      if ((plugs[count] = open("/", O_PATH | O_CLOEXEC)) >= 0)
        ++count;

  EP_RETRY(*fd, open(path, flags | O_CLOEXEC | O_NOCTTY, 0666));
  ep_error error = ep_linux_check(*fd);
  while (count)
    close(plugs[--count]);
  return error;
}

static struct ep_file_id id_of(const struct stat *status) {
  return (struct ep_file_id){status->st_dev, status->st_ino};
}

static ep_error stat_path(const char *path, struct stat *status) {
  int result;
  EP_RETRY(result, stat(path, status));
  return ep_linux_check(result);
}

static ep_error stat_fd(intptr_t fd, struct stat *status) {
  int result;
  EP_RETRY(result, fstat((int)fd, status));
  return ep_linux_check(result);
}

static ep_error require_regular(const struct stat *status) {
  if (S_ISREG(status->st_mode))
    return EP_OK;
  if (S_ISDIR(status->st_mode))
    return EP_IS_FOLDER;
  bool null = S_ISCHR(status->st_mode) && status->st_rdev == makedev(1, 3);
  return null ? EP_NULL : EP_STREAM;
}

static ep_error describe(struct ep_file *file) {
  struct stat status;
  EP_TRY(stat_fd(file->handle, &status));
  EP_TRY(require_regular(&status));
  file->id = id_of(&status);
  if (status.st_blocks * 512 >= status.st_size)
    file->solid_size = (uint64_t)status.st_size;
  struct rlimit limit;
  int result;
  EP_RETRY(result, getrlimit(RLIMIT_FSIZE, &limit));
  EP_TRY(ep_linux_check(result));
  file->size_limit = ep_min(limit.rlim_cur, INT64_MAX);
  return EP_OK;
}

ep_error ep_os_open(const char *path, enum ep_open_mode mode,
                    struct ep_file *file) {
  static const int flags[] = {
      [EP_OPEN_EXISTING] = O_RDWR,
      [EP_OPEN_NEW] = O_RDWR | O_CREAT | O_EXCL,
      [EP_OPEN_UNNAMED] = O_RDWR | O_TMPFILE,
      [EP_OPEN_STREAM] = O_WRONLY | O_NONBLOCK,
      [EP_OPEN_LOG] = O_WRONLY | O_NONBLOCK | O_CREAT | O_APPEND,
  };
  if (mode == EP_OPEN_EXISTING) {
    // Merely opening a FIFO would end its reader's input.
    struct stat status;
    EP_TRY(stat_path(path, &status));
    EP_TRY(require_regular(&status));
  }

  *file = (struct ep_file){.second_handle = -1};
  EP_TRY(ep_linux_open(path, flags[mode], &file->handle));
  ep_error error = flags[mode] & O_WRONLY ? EP_OK : describe(file);
  if (error)
    ep_os_close(file);
  return error;
}

ep_error ep_os_close(struct ep_file *file) {
  if (file->second_handle >= 0 && file->second_handle != file->handle)
    close((int)file->second_handle);
  // Linux frees the descriptor even when close is interrupted.
  int result = close((int)file->handle);
  return result < 0 && errno != EINTR ? ep_linux_error(errno) : EP_OK;
}

static void add_fd_path(struct ep_text *path, intptr_t fd) {
  ep_text_format(path, "/proc/self/fd/%u", (unsigned)fd);
}

ep_error ep_os_name(struct ep_file *unnamed, const char *path) {
  char link[32];
  struct ep_text text = EP_TEXT(link);
  add_fd_path(&text, unnamed->handle);
  int result;
  EP_RETRY(result, linkat(AT_FDCWD, link, AT_FDCWD, path, AT_SYMLINK_FOLLOW));
  return ep_linux_check(result);
}

ep_error ep_os_size(const struct ep_file *file, uint64_t *size) {
  struct stat status;
  EP_TRY(stat_fd(file->handle, &status));
  *size = (uint64_t)status.st_size;
  return EP_OK;
}

ep_error ep_os_read(const struct ep_file *file, uint64_t offset, void *to,
                    size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t count;
    EP_RETRY(count, pread((int)file->handle, (char *)to + done, size - done,
                          (off_t)(offset + done)));
    if (count <= 0)
      return count ? ep_linux_error(errno) : EP_IO;
    done += (size_t)count;
  }
  return EP_OK;
}

ep_error ep_os_write(const struct ep_file *file, uint64_t offset,
                     const void *from, size_t size) {
  // The kernel would write the part that fits, and then raise SIGXFSZ.
  if (offset + size > file->size_limit)
    return EP_TOO_BIG;
  for (size_t done = 0; done < size;) {
    ssize_t count;
    EP_RETRY(count, pwrite((int)file->handle, (const char *)from + done,
                           size - done, (off_t)(offset + done)));
    if (count <= 0)
      return count ? ep_linux_error(errno) : EP_IO;
    done += (size_t)count;
  }
  return EP_OK;
}

ep_error ep_os_reserve(const struct ep_file *file, uint64_t offset,
                       uint64_t size) {
  if (offset + size > file->size_limit)
    return EP_TOO_BIG;
  // Where the file system cannot reserve blocks, libc writes to each one.
  int number;
  do
    number = posix_fallocate((int)file->handle, (off_t)offset, (off_t)size);
  while (number == EINTR);
  return number ? ep_linux_error(number) : EP_OK;
}

ep_error ep_os_truncate(const struct ep_file *file, uint64_t size) {
  int result;
  EP_RETRY(result, ftruncate((int)file->handle, (off_t)size));
  return ep_linux_check(result);
}

ep_error ep_os_sync(const char *path) {
  intptr_t fd;
  EP_TRY(ep_linux_open(path, O_RDONLY | O_NONBLOCK, &fd));
  int result;
  // NOLINTNEXTLINE(*.StdCLibraryFunctions): it misses that -1 has returned.
  EP_RETRY(result, fsync((int)fd));
  ep_error error = ep_linux_check(result);
  close((int)fd);
  return error;
}

ep_error ep_os_identify(const char *path, struct ep_file_id *id) {
  struct stat status;
  EP_TRY(stat_path(path, &status));
  *id = id_of(&status);
  return require_regular(&status);
}

struct ep_file_id ep_os_root(void) {
  struct ep_file_id id;
  return ep_os_identify("/", &id) == EP_IS_FOLDER ? id : (struct ep_file_id){0};
}

ep_error ep_os_rename(const char *from, const char *to) {
  int result;
  EP_RETRY(result, rename(from, to));
  return ep_linux_check(result);
}

ep_error ep_os_remove(const char *path) {
  int result;
  EP_RETRY(result, unlink(path));
  return ep_linux_check(result);
}

ep_error ep_os_make_folder(const char *path, unsigned mode) {
  int result;
  EP_RETRY(result, mkdir(path, mode));
  return ep_linux_check(result);
}

ep_error ep_os_follow_links(char *path, char *scratch) {
  for (int links = 0; links < MAX_LINKS; ++links) {
    ssize_t length;
    EP_RETRY(length, readlink(path, scratch, EP_PATH_MAX));
    if (length < 0)
      return errno == EINVAL || errno == ENOENT ? EP_OK : ep_linux_error(errno);
    size_t kept = scratch[0] == '/' ? 0 : ep_folder_length(path);
    if (kept + (size_t)length >= EP_PATH_MAX)
      break;
    memcpy(path + kept, scratch, (size_t)length);
    path[kept + (size_t)length] = '\0';
  }
  return EP_BAD_NAME;
}

void *ep_os_stdio_share(void *stdio) { return stdio; }

ep_error ep_os_stdio_path(void *stdio, struct ep_text *path,
                          struct ep_file_id *id) {
  int fd = fileno(stdio);
  if (fd < 0)
    return EP_STREAM;
  struct stat status;
  EP_TRY(stat_fd(fd, &status));
  EP_TRY(require_regular(&status));
  EP_TRY(ep_linux_check(fflush(stdio)));
  *id = id_of(&status);
  add_fd_path(path, fd);
  return EP_OK;
}
