// Opening, reading and writing files.

#include "linux.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <time.h>

enum { STANDARD_FDS = 3 };

static long open_path(const char *path, int flags) {
  return EP_SYSCALL(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC | O_NOCTTY,
                    0666);
}

/// Linux frees the descriptor even when this is interrupted.
static ep_error close_fd(intptr_t fd) {
  long result = EP_SYSCALL_ONCE(SYS_close, fd);
  return result == -EINTR ? EP_OK : ep_linux_check(result);
}

struct ep_plugs ep_linux_plug(void) {
  struct pollfd standard[STANDARD_FDS] = {{.fd = 0}, {.fd = 1}, {.fd = 2}};
  struct ep_plugs plugs = {0};
  bool polled =
      EP_SYSCALL(SYS_ppoll, standard, STANDARD_FDS, &(struct timespec){0}) >= 0;
  for (int i = 0; i < STANDARD_FDS; ++i)
    if (!polled || standard[i].revents & POLLNVAL)
      if ((plugs.fds[plugs.count] = (int)open_path("/", O_PATH)) >= 0)
        ++plugs.count;
  return plugs;
}

void ep_linux_unplug(struct ep_plugs *plugs) {
  while (plugs->count)
    close_fd(plugs->fds[--plugs->count]);
}

ep_error ep_linux_open(const char *path, int flags, intptr_t *fd) {
  struct ep_plugs plugs = ep_linux_plug();
  *fd = open_path(path, flags);
  ep_linux_unplug(&plugs);
  return ep_linux_check(*fd);
}

uint32_t ep_linux_file_system(intptr_t fd) {
  struct statfs system;
  return EP_SYSCALL(SYS_fstatfs, fd, &system) ? 0 : (uint32_t)system.f_type;
}

enum { LINK_SIZE = 32 };

static const char *link_to_fd(char link[LINK_SIZE], intptr_t fd) {
  struct ep_text text = ep_text_in(link, LINK_SIZE);
  ep_text_format(&text, "/proc/self/fd/%u", (unsigned)fd);
  return link;
}

/// One that appends would do so even with pwrite.
static bool can_borrow(int fd) {
  return fd >= 0 && (EP_SYSCALL(SYS_fcntl, fd, F_GETFL) &
                     (O_ACCMODE | O_APPEND)) == O_RDWR;
}

/// On btrfs, each write to a page takes a new block, whatever has been
/// reserved; if there is none, the writer gets SIGBUS. Only an empty file can
/// opt out.
static void stop_copying_on_write(intptr_t fd) {
  const uint32_t btrfs = 0x9123683e, no_copy = 0x800000;
  unsigned long flags = 0;
  if (ep_linux_file_system(fd) != btrfs ||
      EP_SYSCALL(SYS_ioctl, fd, _IOR('f', 1, long), &flags))
    return;
  flags |= no_copy;
  EP_SYSCALL(SYS_ioctl, fd, _IOW('f', 2, long), &flags);
}

static ep_error describe(struct ep_file *file, bool is_new) {
  struct stat status;
  EP_TRY(ep_linux_stat(file->handle, &status));
  EP_TRY(ep_linux_identify(&status, &file->id));
  // Whatever the umask, other modules and children must be able to open it.
  if (is_new && ~status.st_mode & (S_IRUSR | S_IWUSR))
    EP_SYSCALL(SYS_fchmod, file->handle, status.st_mode | S_IRUSR | S_IWUSR);
  if (!status.st_size)
    stop_copying_on_write(file->handle);
  if (status.st_blocks * 512 >= status.st_size)
    file->solid_size = (uint64_t)status.st_size;
  struct rlimit limit;
  EP_TRY(
      ep_linux_check(EP_SYSCALL(SYS_prlimit64, 0, RLIMIT_FSIZE, NULL, &limit)));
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
  // Merely opening a FIFO would end its reader's input.
  if (mode == EP_OPEN_EXISTING)
    EP_TRY(ep_os_identify(path, &(struct ep_file_id){0}));

  *file = (struct ep_file){.second_handle = -1};
  file->handle = mode == EP_OPEN_EXISTING ? ep_linux_given_fd(path) : -1;
  file->is_borrowed = can_borrow((int)file->handle);
  if (!file->is_borrowed)
    EP_TRY(ep_linux_open(path, flags[mode], &file->handle));
  ep_error error =
      flags[mode] & O_WRONLY ? EP_OK : describe(file, mode != EP_OPEN_EXISTING);
  if (error)
    ep_os_close(file);
  return error;
}

ep_error ep_os_close(struct ep_file *file) {
  if (file->is_borrowed) {
    ep_linux_give_back(file);
    return EP_OK;
  }
  if (file->second_handle >= 0 && file->second_handle != file->handle)
    close_fd(file->second_handle);
  return close_fd(file->handle);
}

ep_error ep_linux_open_again(intptr_t fd, intptr_t *other) {
  char link[LINK_SIZE];
  return ep_linux_open(link_to_fd(link, fd), O_RDWR, other);
}

ep_error ep_os_name(struct ep_file *unnamed, const char *path) {
  char link[LINK_SIZE];
  link_to_fd(link, unnamed->handle);
  return ep_linux_check(EP_SYSCALL(SYS_linkat, AT_FDCWD, link, AT_FDCWD, path,
                                   AT_SYMLINK_FOLLOW));
}

ep_error ep_os_size(const struct ep_file *file, uint64_t *size) {
  struct stat status;
  EP_TRY(ep_linux_stat(file->handle, &status));
  *size = (uint64_t)status.st_size;
  return EP_OK;
}

/// Repeats pread or pwrite until it has done all.
static ep_error transfer_all(long call, const struct ep_file *file,
                             uint64_t offset, const char *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    long count = EP_SYSCALL(call, file->handle, bytes + done, size - done,
                            offset + done);
    if (count <= 0)
      return count ? ep_linux_check(count) : EP_IO;
    done += (size_t)count;
  }
  return EP_OK;
}

ep_error ep_os_read(const struct ep_file *file, uint64_t offset, void *to,
                    size_t size) {
  return transfer_all(SYS_pread64, file, offset, to, size);
}

ep_error ep_os_write(const struct ep_file *file, uint64_t offset,
                     const void *from, size_t size) {
  // The kernel would write the part that fits, and then raise SIGXFSZ.
  if (offset + size > file->size_limit)
    return EP_TOO_BIG;
  return transfer_all(SYS_pwrite64, file, offset, from, size);
}

/// For a file system that cannot reserve blocks in any other way.
static ep_error write_each_block(const struct ep_file *file, uint64_t from,
                                 uint64_t to) {
  enum { SMALLEST_BLOCK = 512 };
  uint64_t end;
  EP_TRY(ep_os_size(file, &end));
  for (uint64_t at = from; at < ep_min(to, end); at += SMALLEST_BLOCK) {
    uint8_t byte;
    EP_TRY(ep_os_read(file, at, &byte, 1));
    EP_TRY(ep_os_write(file, at, &byte, 1));
  }
  return ep_os_write_zeros(file, ep_max(from, end), to);
}

ep_error ep_os_reserve(const struct ep_file *file, uint64_t offset,
                       uint64_t size) {
  if (offset + size > file->size_limit)
    return EP_TOO_BIG;
  long result = EP_SYSCALL(SYS_fallocate, file->handle, 0, offset, size);
  return result == -EOPNOTSUPP ? write_each_block(file, offset, offset + size)
                               : ep_linux_check(result);
}

ep_error ep_os_clear(const struct ep_file *file, uint64_t from, uint64_t to) {
  enum { KEEP_SIZE = 1, PUNCH_HOLE = 2 };
  return EP_SYSCALL(SYS_fallocate, file->handle, KEEP_SIZE | PUNCH_HOLE, from,
                    to - from)
             ? ep_os_write_zeros(file, from, to)
             : EP_OK;
}

ep_error ep_os_truncate(const struct ep_file *file, uint64_t size) {
  return ep_linux_check(EP_SYSCALL(SYS_ftruncate, file->handle, size));
}

ep_error ep_os_settle(const struct ep_file *file) {
  (void)file;
  return EP_OK;
}

ep_error ep_os_sync(const char *path) {
  intptr_t fd = ep_linux_given_fd(path);
  if (fd >= 0)
    return ep_linux_check(EP_SYSCALL(SYS_fsync, fd));
  EP_TRY(ep_linux_open(path, O_RDONLY | O_NONBLOCK, &fd));
  ep_error error = ep_linux_check(EP_SYSCALL(SYS_fsync, fd));
  close_fd(fd);
  return error;
}
