// What paths lead to, and changing that.

#include "linux.h"

#include <fcntl.h>

enum { MAX_LINKS = 40, NULL_DEVICE = 1 << 8 | 3 };

ep_error ep_linux_stat(intptr_t fd, struct stat *status) {
  return ep_linux_check(
      EP_SYSCALL(SYS_newfstatat, fd, "", status, AT_EMPTY_PATH));
}

/// How a path to a descriptor of the program's starts. No user spells it so.
static const char given_prefix[] = "/proc/self/fd/./";

int ep_linux_given_fd(const char *path) {
  if (strncmp(path, given_prefix, sizeof given_prefix - 1) != 0)
    return -1;
  int fd = 0;
  for (path += sizeof given_prefix - 1; *path; ++path)
    fd = (int)((unsigned)fd * 10 + (unsigned)(*path - '0'));
  return fd;
}

static ep_error stat_path(const char *path, struct stat *status) {
  int fd = ep_linux_given_fd(path);
  return fd >= 0 ? ep_linux_stat(fd, status)
                 : ep_linux_check(
                       EP_SYSCALL(SYS_newfstatat, AT_FDCWD, path, status));
}

ep_error ep_linux_identify(const struct stat *status, struct ep_file_id *id) {
  *id = (struct ep_file_id){status->st_dev, status->st_ino};
  if (S_ISREG(status->st_mode))
    return EP_OK;
  if (S_ISDIR(status->st_mode))
    return EP_IS_FOLDER;
  bool null = S_ISCHR(status->st_mode) && status->st_rdev == NULL_DEVICE;
  return null ? EP_NULL : EP_STREAM;
}

ep_error ep_os_identify(const char *path, struct ep_file_id *id) {
  struct stat status;
  EP_TRY(stat_path(path, &status));
  return ep_linux_identify(&status, id);
}

struct ep_file_id ep_os_root(void) {
  struct ep_file_id id = {0};
  return ep_os_identify("/", &id) == EP_IS_FOLDER ? id : (struct ep_file_id){0};
}

ep_error ep_os_rename(const char *from, const char *to) {
  return ep_linux_check(EP_SYSCALL(SYS_renameat, AT_FDCWD, from, AT_FDCWD, to));
}

ep_error ep_os_remove(const char *path) {
  return ep_linux_check(EP_SYSCALL(SYS_unlinkat, AT_FDCWD, path));
}

ep_error ep_os_make_folder(const char *path, unsigned mode) {
  EP_TRY(ep_linux_check(EP_SYSCALL(SYS_mkdirat, AT_FDCWD, path, mode)));
  // Whatever the umask, its owner gets the rights that were asked for.
  struct stat status;
  if (!stat_path(path, &status) && mode & S_IRWXU & ~status.st_mode)
    EP_SYSCALL(SYS_fchmodat, AT_FDCWD, path, status.st_mode | (mode & S_IRWXU));
  return EP_OK;
}

ep_error ep_os_follow_links(char *path, char *scratch) {
  for (int links = 0; links < MAX_LINKS; ++links) {
    long length =
        EP_SYSCALL(SYS_readlinkat, AT_FDCWD, path, scratch, EP_PATH_MAX);
    if (length < 0)
      return length == -EINVAL || length == -ENOENT ? EP_OK
                                                    : ep_linux_check(length);
    size_t kept = scratch[0] == '/' ? 0 : ep_folder_length(path);
    if (kept + (size_t)length >= EP_PATH_MAX)
      break;
    memcpy(path + kept, scratch, (size_t)length);
    path[kept + (size_t)length] = '\0';
  }
  return EP_BAD_NAME;
}

ep_error ep_os_stdio_path(struct ep_stdio stdio, struct ep_text *path,
                          struct ep_file_id *id) {
  if (stdio.handle < 0)
    return EP_STREAM;
  struct stat status;
  EP_TRY(ep_linux_stat(stdio.handle, &status));
  EP_TRY(ep_linux_identify(&status, id));
  ep_text_format(path, "%s%u", given_prefix, (unsigned)stdio.handle);
  return EP_OK;
}
