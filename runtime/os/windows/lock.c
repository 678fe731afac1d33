// File and lane locks. A lock needs a handle to the open file, so each mapped
// lane keeps one, which children do not inherit. The system frees a lock some
// time after the last handle is closed, so each is unlocked first.

#include "windows.h"

static ep_error lock_bytes(struct ep_file *file, uint64_t first, uint64_t count,
                           DWORD kind) {
  if (file->lockless ||
      LockFileEx(ep_handle(file), kind | LOCKFILE_FAIL_IMMEDIATELY, 0,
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
  return lock_bytes(file, EP_FILE_LOCK, 1, LOCKFILE_EXCLUSIVE_LOCK);
}

ep_error ep_os_unlock_file(struct ep_file *file) {
  return unlock_bytes(file, EP_FILE_LOCK, 1);
}

void ep_os_share_probe(struct ep_lock_probe *probe) { (void)probe; }

static ep_error set_lane_lock(struct ep_file *file, uint64_t offset,
                              DWORD kind) {
  uint64_t lane = offset / EP_LANE_LOCK_UNIT;
  ep_windows_unlock_lane(file);
  EP_TRY(lock_bytes(file, EP_LANE_LOCKS + lane, 1, kind));
  file->locked_lane = (uint32_t)lane + 1;
  return EP_OK;
}

ep_error ep_os_lock_lane(struct ep_file *file, uint64_t offset) {
  return set_lane_lock(file, offset, LOCKFILE_EXCLUSIVE_LOCK);
}

ep_error ep_os_share_lane(struct ep_file *file, uint64_t offset) {
  return set_lane_lock(file, offset, 0);
}

void ep_windows_unlock_lane(struct ep_file *file) {
  // If this fails, closing will do it.
  if (file->locked_lane)
    unlock_bytes(file, EP_LANE_LOCKS + file->locked_lane - 1, 1);
  file->locked_lane = 0;
}

ep_error ep_os_check_unused(struct ep_file *file) {
  EP_TRY(lock_bytes(file, EP_LANE_LOCKS, EP_NUM_LANE_LOCKS,
                    LOCKFILE_EXCLUSIVE_LOCK));
  return unlock_bytes(file, EP_LANE_LOCKS, EP_NUM_LANE_LOCKS);
}

ep_error ep_os_keep_locks(struct ep_file *file, void **lock_keeper) {
  HANDLE process = GetCurrentProcess(), copy;
  EP_TRY(
      ep_windows_check(DuplicateHandle(process, ep_handle(file), process, &copy,
                                       0, false, DUPLICATE_SAME_ACCESS)));
  // A handle has 32 bits that matter.
  *lock_keeper = (void *)((uintptr_t)file->locked_lane << 32 | (uintptr_t)copy);
  file->locked_lane = 0;
  return EP_OK;
}

void ep_os_release_locks(void *lock_keeper) {
  uintptr_t bits = (uintptr_t)lock_keeper;
  if (bits)
    ep_os_close(&(struct ep_file){.handle = (uint32_t)bits,
                                  .locked_lane = (uint32_t)(bits >> 32)});
}
