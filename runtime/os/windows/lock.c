// File and lane locks. A lock lasts until the last handle to the open file is
// closed, so each mapped lane keeps one, which children do not inherit.

#include "windows.h"

static ep_error lock_bytes(struct ep_file *file, uint64_t first,
                           uint64_t count) {
  if (file->lockless ||
      LockFileEx(ep_handle(file),
                 LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0,
                 (DWORD)count, (DWORD)(count >> 32),
                 &(OVERLAPPED){.offset = first}))
    return EP_OK;
  // Shares and the file systems of containers refuse in many ways.
  file->lockless = ep_windows_error() != EP_BUSY;
  return file->lockless ? EP_OK : EP_BUSY;
}

static ep_error unlock_bytes(struct ep_file *file, uint64_t first,
                             uint64_t count) {
  // A file that has replaced the locked one was never locked itself.
  return ep_windows_check(file->lockless ||
                          UnlockFileEx(ep_handle(file), 0, (DWORD)count,
                                       (DWORD)(count >> 32),
                                       &(OVERLAPPED){.offset = first}) ||
                          GetLastError() == ERROR_NOT_LOCKED);
}

ep_error ep_os_lock_file(struct ep_file *file) {
  return lock_bytes(file, EP_FILE_LOCK, 1);
}

ep_error ep_os_unlock_file(struct ep_file *file) {
  return unlock_bytes(file, EP_FILE_LOCK, 1);
}

ep_error ep_os_lock_lane(struct ep_file *file, uint64_t offset) {
  return lock_bytes(file, EP_LANE_LOCKS + offset / EP_LANE_LOCK_UNIT, 1);
}

ep_error ep_os_check_unused(struct ep_file *file) {
  EP_TRY(lock_bytes(file, EP_LANE_LOCKS, EP_NUM_LANE_LOCKS));
  return unlock_bytes(file, EP_LANE_LOCKS, EP_NUM_LANE_LOCKS);
}

ep_error ep_os_keep_locks(const struct ep_file *file, void **lock_keeper) {
  HANDLE process = GetCurrentProcess();
  return ep_windows_check(DuplicateHandle(process, ep_handle(file), process,
                                          lock_keeper, 0, false,
                                          DUPLICATE_SAME_ACCESS));
}

void ep_os_release_locks(void *lock_keeper) {
  if (lock_keeper)
    CloseHandle(lock_keeper);
}
