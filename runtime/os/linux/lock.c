// File and lane locks, as open file description (OFD) locks.
//
// Such a lock lasts until the last reference to the open file is gone, and a
// mapping is a reference. So a lane stays claimed with no descriptor open, and
// exit, a kill, exec and unmapping all release it.
//
// On overlayfs, which is the root of most containers, and on some FUSE file
// systems, a mapping refers to the underlying file instead, and the lock would
// end at close. There, lane locks are taken on a range of /dev/zero that stands
// for the file, and a mapping of /dev/zero keeps them alive.
//
// The description of a borrowed file may be shared with other processes, which
// such a lock would not keep out. It gets the locks that belong to a process.

#include "linux.h"

#include <fcntl.h>
#include <sys/mman.h>

static ep_error control(struct ep_file *file, intptr_t fd, int command,
                        struct flock *range) {
  if (file->lockless)
    return EP_OK;
  int own = file->is_borrowed && command == F_OFD_SETLK ? F_SETLK : command;
  int number = (int)-EP_SYSCALL(SYS_fcntl, fd, own, range);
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

void ep_linux_guard_append(int fd, bool is_wanted) {
  enum { PAUSE_MICROSECONDS = 200, MOST_PAUSES = 15000 };
  struct ep_file file = {.is_borrowed = true, .handle = fd};
  for (int i = 0;
       i < MOST_PAUSES &&
       set_file_lock(&file, is_wanted ? F_WRLCK : F_UNLCK) == EP_BUSY;
       ++i)
    ep_os_sleep(PAUSE_MICROSECONDS);
}

/// Tries it with another description of the file. If that cannot be done, as
/// without /proc, it goes by the one file system that is common.
static ep_error find_if_mapping_keeps_lock(const struct ep_file *file,
                                           bool *keeps) {
  enum { OVERLAYFS_MAGIC = 0x794c7630 };
  *keeps = ep_linux_file_system(file->handle) != OVERLAYFS_MAGIC;
  intptr_t other;
  ep_error error = ep_linux_open_again(file->handle, &other);
  if (error)
    return error == EP_NO_FDS ? error : EP_OK;
  struct flock range = {
      .l_type = F_WRLCK, .l_start = EP_FILE_LOCK - ep_os_pid(), .l_len = 1};
  long page = EP_SYSCALL(SYS_fcntl, other, F_OFD_SETLK, &range)
                  ? -1
                  : EP_SYSCALL(SYS_mmap, NULL, 1, PROT_NONE, MAP_SHARED, other);
  EP_SYSCALL_ONCE(SYS_close, other);
  if (page < 0)
    return EP_OK;
  *keeps = EP_SYSCALL(SYS_fcntl, file->handle, F_OFD_GETLK, &range) ||
           range.l_type != F_UNLCK;
  ep_os_free((void *)page, 1);
  return EP_OK;
}

static struct ep_lock_probe own_probe, *last_probe = &own_probe;

void ep_os_share_probe(struct ep_lock_probe *probe) { last_probe = probe; }

static intptr_t lane_lock_fd(const struct ep_file *file) {
  return file->is_borrowed ? file->handle : file->second_handle;
}

/// Chooses the descriptor that carries lane locks, and gives their range.
static ep_error find_lane_locks(struct ep_file *file, struct flock *range) {
  if (lane_lock_fd(file) < 0) {
    if (last_probe->device != file->id.device + 1) {
      last_probe->device = 0;
      EP_TRY(find_if_mapping_keeps_lock(file, &last_probe->mapping_keeps_lock));
      last_probe->device = file->id.device + 1;
    }
    if (last_probe->mapping_keeps_lock) {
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
  if (lane_lock_fd(file) != file->handle)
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

static ep_error check_free(struct ep_file *file, struct flock *range) {
  EP_TRY(control(file, lane_lock_fd(file), F_OFD_GETLK, range));
  return file->lockless || range->l_type == F_UNLCK ? EP_OK : EP_BUSY;
}

static ep_error set_lane_lock(struct ep_file *file, uint64_t offset,
                              short type) {
  struct flock range;
  EP_TRY(find_lane_lock(file, offset, &range));
  range.l_type = type;
  if (!file->is_borrowed)
    return control(file, file->second_handle, F_OFD_SETLK, &range);
  ep_linux_give_back(file);
  file->locked_lane = 0;
  // A process's locks do not keep out its own modules and threads.
  struct flock query = range;
  EP_TRY(check_free(file, &query));
  EP_TRY(control(file, file->handle, F_OFD_SETLK, &range));
  file->locked_lane = (uint32_t)(offset / EP_LANE_LOCK_UNIT) + 1;
  return EP_OK;
}

ep_error ep_os_lock_lane(struct ep_file *file, uint64_t offset) {
  return set_lane_lock(file, offset, F_WRLCK);
}

ep_error ep_os_share_lane(struct ep_file *file, uint64_t offset) {
  return set_lane_lock(file, offset, F_RDLCK);
}

void ep_linux_give_back(const struct ep_file *file) {
  struct flock range = {.l_type = F_UNLCK,
                        .l_start = EP_LANE_LOCKS + file->locked_lane - 1,
                        .l_len = 1};
  if (file->locked_lane)
    EP_SYSCALL(SYS_fcntl, file->handle, F_SETLK, &range);
}

ep_error ep_os_check_unused(struct ep_file *file) {
  struct flock range;
  EP_TRY(find_lane_locks(file, &range));
  return check_free(file, &range);
}

ep_error ep_os_keep_locks(struct ep_file *file, void **lock_keeper) {
  *lock_keeper = NULL;
  if (file->is_borrowed) {
    // The lane's number and the descriptor, and a bit that no page has.
    *lock_keeper = (void *)((uintptr_t)file->locked_lane << 32 |
                            (uintptr_t)file->handle << 1 | 1);
    file->locked_lane = 0;
    return EP_OK;
  }
  if (file->second_handle == file->handle)
    return EP_OK;
  long page = EP_SYSCALL(SYS_mmap, NULL, ep_os_page_size(), PROT_NONE,
                         MAP_PRIVATE, file->second_handle);
  EP_TRY(ep_linux_check(page));
  *lock_keeper = (void *)page;
  return EP_OK;
}

void ep_os_release_locks(void *lock_keeper) {
  // If the program has closed the descriptor, this unlocks nothing.
  uintptr_t bits = (uintptr_t)lock_keeper;
  if (bits & 1)
    ep_linux_give_back(&(struct ep_file){
        .handle = (uint32_t)bits >> 1, .locked_lane = (uint32_t)(bits >> 32)});
  else
    ep_os_free(lock_keeper, ep_os_page_size());
}
