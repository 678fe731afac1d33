// What the files of the Linux back end share.

#ifndef EVERPROF_OS_LINUX_H
#define EVERPROF_OS_LINUX_H

#include "../os.h"
#include "libc.h"
#include "syscall.h"

#include <sys/stat.h>

EP_PRIVATE ep_error ep_linux_error(int number);

/// The error in the result of a system call, if any.
static inline ep_error ep_linux_check(long result) {
  return result < 0 ? ep_linux_error((int)-result) : EP_OK;
}

EP_PRIVATE ep_error ep_linux_stat(intptr_t fd, struct stat *status);
/// Sets `id`, but succeeds only for a regular file.
EP_PRIVATE ep_error ep_linux_identify(const struct stat *status,
                                      struct ep_file_id *id);
/// The descriptor that a path from ep_os_stdio_path stands for; else -1.
EP_PRIVATE int ep_linux_given_fd(const char *path);

/// Like open, but close-on-exec, and never on a closed standard descriptor.
EP_PRIVATE ep_error ep_linux_open(const char *path, int flags, intptr_t *fd);

/// Opens a file a second time, as another open file description.
EP_PRIVATE ep_error ep_linux_open_again(intptr_t fd, intptr_t *other);

/// In place of closing a borrowed file: unlocks its lane, unless that is kept.
EP_PRIVATE void ep_linux_give_back(const struct ep_file *file);

/// Takes the file lock of any descriptor, as far as that can be done soon, or
/// lets it go.
EP_PRIVATE void ep_linux_guard_append(int fd, bool is_wanted);

/// The magic number of the file system that a file is on, or 0.
EP_PRIVATE uint32_t ep_linux_file_system(intptr_t fd);

/// The calling thread's ID. It makes no system call once ep_os_find_thread_id
/// has succeeded.
EP_PRIVATE uint32_t ep_linux_thread_id(void);

/// False if the calling thread does not hold the lock that dlopen and dlclose
/// take. Before glibc 2.34, also in a program without libpthread.
EP_PRIVATE bool ep_linux_may_hold_loader_lock(void);

/// A set of signals is one word to the kernel.
static inline uint64_t ep_signal_bit(int number) {
  return UINT64_C(1) << (number - 1);
}

struct dl_phdr_info;
EP_PRIVATE bool ep_linux_contains(const struct dl_phdr_info *object,
                                  const void *address);

/// 0 if there is no telling.
EP_PRIVATE size_t ep_linux_count_threads(void);

/// For glibc: whether this module is a library that was loaded after start-up.
EP_PRIVATE bool ep_linux_is_from_dlopen(void);

/// On a closed standard descriptor, what the runtime opens would receive
/// whatever another thread prints. Between these calls, those refuse all I/O.
struct ep_plugs {
  int fds[3], count;
};
EP_PRIVATE struct ep_plugs ep_linux_plug(void);
EP_PRIVATE void ep_linux_unplug(struct ep_plugs *plugs);

#endif
