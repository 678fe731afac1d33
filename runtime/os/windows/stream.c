// Writing to pipes, consoles and logs, and to the program's FILEs.

#include "windows.h"

enum { MAX_PIECE = 1 << 16 };

/// A console wants UTF-16. So does a debugger, which is all that is left to
/// tell in a program without standard error.
static ep_error show_line(HANDLE console, const char *line, size_t size) {
  static struct ep_wide wide;
  int count =
      MultiByteToWideChar(CP_UTF8, 0, line, (int)ep_min(size, EP_PATH_MAX),
                          wide.chars, EP_PATH_MAX);
  wide.chars[count] = 0;
  DWORD done;
  if (console)
    return ep_windows_check(
        WriteConsoleW(console, wide.chars, (DWORD)count, &done, NULL));
  OutputDebugStringW(wide.chars);
  return EP_OK;
}

ep_error ep_os_send(const struct ep_file *file, const void *from, size_t size) {
  HANDLE handle = ep_handle(file);
  DWORD mode, count;
  if (!handle || GetConsoleMode(handle, &mode))
    return show_line(handle, from, size);
  for (size_t done = 0; done < size; done += count) {
    EP_TRY(ep_windows_check(WriteFile(handle, (const char *)from + done,
                                      (DWORD)ep_min(size - done, MAX_PIECE),
                                      &count, NULL)));
    if (!count)
      return EP_IO;
  }
  return EP_OK;
}

struct ep_file ep_os_standard_error(void) {
  HANDLE handle = GetStdHandle(STD_ERROR_HANDLE);
  return (struct ep_file){
      .handle = handle == INVALID_HANDLE_VALUE ? 0 : (intptr_t)handle};
}

int fflush(void *stdio);
int _fileno(void *stdio);
intptr_t _get_osfhandle(int descriptor);
EP_WITHOUT_LIBC(fflush, __everprof_no_stdio);
EP_WITHOUT_LIBC(_fileno, __everprof_no_stdio);
EP_WITHOUT_LIBC(_get_osfhandle, __everprof_no_stdio);

EP_HIDDEN intptr_t __everprof_no_stdio(void) { return -1; }

/// Each module may have its own C library, so what they share is the handle.
struct ep_stdio ep_os_stdio_share(void *stdio) {
  int descriptor = fflush(stdio) ? -1 : _fileno(stdio);
  return (struct ep_stdio){.stream = descriptor < 0
                                         ? INVALID_HANDLE_VALUE
                                         : (HANDLE)_get_osfhandle(descriptor)};
}

ep_error ep_os_stdio_path(struct ep_stdio stdio, struct ep_text *path,
                          struct ep_file_id *id) {
  EP_TRY(ep_windows_identify(stdio.stream, id));
  return ep_windows_path_of(stdio.stream, path);
}

ep_error ep_os_stdio_append(void *stream, const void *from, size_t size) {
  // Other modules may have put lanes in the file behind the stream's back.
  struct ep_file file = {.handle = (intptr_t)stream};
  uint64_t end;
  if (GetFileType(stream) != FILE_TYPE_DISK)
    return ep_os_send(&file, from, size);
  EP_TRY(ep_os_size(&file, &end));
  return ep_os_write(&file, end, from, size);
}
