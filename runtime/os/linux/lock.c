// File and lane locks, as open file description (OFD) locks.
//
// Such a lock lasts until the last reference to the open file is gone, and a
// mapping is a reference. So a lane stays claimed with no descriptor open, and
// exit, a kill, exec and unmapping all release it.
//
// On overlayfs, which is the root of most containers, a mapping refers to the
// underlying file instead, and the lock would end at close. There, lane locks
// are taken on a range of /dev/zero that stands for the file, and a mapping of
// /dev/zero keeps them alive.

#include "linux.h"

#include <fcntl.h>
#include <sys/mman.h>

enum { OVERLAYFS_MAGIC = 0x794c7630 };

static ep_error control(struct ep_file *file, intptr_t fd, int command,
                        struct flock *range) {
  if (file->lockless)
    return EP_OK;
  int number = (int)-EP_SYSCALL(SYS_fcntl, fd, command, range);
  if (!number)
    return EP_OK;
  if (command == F_OFD_SETLK && (number == EAGAIN || number == EACCES))
    return EP_BUSY;
  file->lockless = number == ENOLCK || number == EINVAL || number == ENOSYS ||
                   number == EOPNOTSUPP || number == EPERM;
  return file->lockless ? EP_OK : ep_linux_error(number);
}

static ep_error set_file_lock(struct ep_file *file, short type) {
  struct flock range = {.l_type = type, .l_start = EP_FILE_LOCK, .l_len = 1};
  return control(file, file->handle, F_OFD_SETLK, &range);
}

ep_error ep_os_lock_file(struct ep_file *file) {
  return set_file_lock(file, F_WRLCK);
}

ep_error ep_os_unlock_file(struct ep_file *file) {
  return set_file_lock(file, F_UNLCK);
}

/// Chooses the descriptor that carries lane locks, and gives their range.
static ep_error find_lane_locks(struct ep_file *file, struct flock *range) {
  if (file->second_handle < 0) {
    if (ep_linux_file_system(file->handle) != OVERLAYFS_MAGIC) {
      file->second_handle = file->handle;
    } else {
      ep_error error =
          ep_linux_open(EP_LOCK_DEVICE, O_RDWR, &file->second_handle);
      if (error == EP_NO_FDS)
        return error;
      if (error) {
        file->second_handle = file->handle;
        file->lockless = true;
      }
    }
  }

  *range = (struct flock){
      .l_type = F_WRLCK, .l_start = EP_LANE_LOCKS, .l_len = EP_NUM_LANE_LOCKS};
  if (file->second_handle != file->handle)
    range->l_start = ep_device_lane_locks(file->id.device, file->id.inode);
  return EP_OK;
}

static ep_error find_lane_lock(struct ep_file *file, uint64_t offset,
                               struct flock *range) {
  EP_TRY(find_lane_locks(file, range));
  range->l_start += (off_t)(offset / EP_LANE_LOCK_UNIT);
  range->l_len = 1;
  return EP_OK;
}

ep_error ep_os_lock_lane(struct ep_file *file, uint64_t offset) {
  struct flock range;
  EP_TRY(find_lane_lock(file, offset, &range));
  return control(file, file->second_handle, F_OFD_SETLK, &range);
}

static ep_error check_free(struct ep_file *file, struct flock *range) {
  EP_TRY(control(file, file->second_handle, F_OFD_GETLK, range));
  return file->lockless || range->l_type == F_UNLCK ? EP_OK : EP_BUSY;
}

ep_error ep_os_check_unused(struct ep_file *file) {
  struct flock range;
  EP_TRY(find_lane_locks(file, &range));
  return check_free(file, &range);
}

ep_error ep_os_keep_locks(const struct ep_file *file, void **lock_keeper) {
  *lock_keeper = NULL;
  if (file->second_handle == file->handle)
    return EP_OK;
  long page = EP_SYSCALL(SYS_mmap, NULL, ep_os_page_size(), PROT_NONE,
                         MAP_PRIVATE, file->second_handle);
  EP_TRY(ep_linux_check(page));
  *lock_keeper = (void *)page;
  return EP_OK;
}

void ep_os_release_locks(void *lock_keeper) {
  ep_os_free(lock_keeper, ep_os_page_size());
}
