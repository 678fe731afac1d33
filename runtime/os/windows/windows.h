// What the files of the Windows back end share.
//
// The runtime's text is UTF-8. Converting it takes static buffers, since a big
// stack frame needs a helper that differs between the ABIs. The process lock
// guards them, or the loader's before the module has joined the process.

#ifndef EVERPROF_OS_WINDOWS_H
#define EVERPROF_OS_WINDOWS_H

#include "../os.h"
#include "kernel32.h"

/// The calling thread's last error.
EP_PRIVATE ep_error ep_windows_error(void);

static inline ep_error ep_windows_check(BOOL succeeded) {
  return succeeded ? EP_OK : ep_windows_error();
}

static inline HANDLE ep_handle(const struct ep_file *file) {
  return (HANDLE)file->handle;
}

/// Has room for the prefix of a long path.
struct ep_wide {
  wchar_t chars[EP_PATH_MAX + 8];
};

/// Gives the absolute form of `path`, which works however long it is.
EP_PRIVATE ep_error ep_windows_path(const char *path, struct ep_wide *wide);

/// Appends `count` characters. More than a struct ep_wide holds means that the
/// OS had no room for them, and cuts the text.
EP_PRIVATE void ep_windows_add_wide(struct ep_text *text, const wchar_t *chars,
                                    size_t count);

/// Appends the path by which an open file can be found.
EP_PRIVATE ep_error ep_windows_path_of(HANDLE file, struct ep_text *path);

/// Like CreateFileW, sharing everything.
EP_PRIVATE ep_error ep_windows_open(const wchar_t *path, DWORD access,
                                    DWORD creation, DWORD flags, HANDLE *file);

/// Sets `id`, but succeeds only for a regular file.
EP_PRIVATE ep_error ep_windows_identify(HANDLE file, struct ep_file_id *id);

/// Unlocks the lane that the file has locked, if any.
EP_PRIVATE void ep_windows_unlock_lane(struct ep_file *file);

/// Has the module's C library take up what ep_os_setenv has set. Call this with
/// `is_ready` once that library has started. The process lock must not be held.
EP_PRIVATE void ep_windows_share_setting(bool is_ready);

/// Hands the linker an option, in the syntax that both ABIs understand.
#define EP_LINKER_OPTION(option)                                               \
  __asm__(".section .drectve,\"yn\"\n.ascii \" " option "\"\n.text")

/// A few of stock's functions deal in the program's own heap, FILEs and exit
/// handlers. For those the runtime borrows from the module's C library. This
/// names what to call instead if the module has none.
#define EP_WITHOUT_LIBC(name, fallback)                                        \
  EP_LINKER_OPTION("-alternatename:" #name "=" #fallback)

#endif
