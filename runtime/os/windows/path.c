// Converting text and paths, and what is done to a file by its name.

#include "windows.h"

/// The longest path of a folder that works without the prefix "\\?\".
enum { SHORT_PATH = 247 };

static struct ep_wide converted, first_path, second_path;

void ep_windows_add_wide(struct ep_text *text, const wchar_t *chars,
                         size_t count) {
  int room = (int)(text->capacity - 1 - text->length), size = 0;
  if (count && count < EP_PATH_MAX && room)
    size = WideCharToMultiByte(CP_UTF8, 0, chars, (int)count,
                               text->chars + text->length, room, NULL, NULL);
  text->length += (size_t)size;
  text->chars[text->length] = '\0';
  text->cut |= count && !size;
}

ep_error ep_windows_path(const char *path, struct ep_wide *wide) {
  if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1,
                           converted.chars, EP_PATH_MAX))
    return EP_BAD_NAME;
  wchar_t *full = wide->chars;
  size_t length = GetFullPathNameW(converted.chars, EP_PATH_MAX, full, NULL);
  if (!length || length >= EP_PATH_MAX)
    return EP_BAD_NAME;
  bool on_drive = full[1] == ':';
  if (length <= SHORT_PATH || (!on_drive && full[2] == '?'))
    return EP_OK;

  // C:\x becomes \\?\C:\x, and \\server\x becomes \\?\UNC\server\x.
  size_t prefix = on_drive ? 4 : 7, dropped = on_drive ? 0 : 1;
  memmove(full + prefix, full + dropped, (length + 1 - dropped) * sizeof *full);
  memcpy(full, L"\\\\?\\UNC", prefix * sizeof *full);
  return EP_OK;
}

ep_error ep_windows_path_of(HANDLE file, struct ep_text *path) {
  DWORD count =
      GetFinalPathNameByHandleW(file, converted.chars, EP_PATH_MAX, 0);
  EP_TRY(ep_windows_check(count != 0));
  // Only an ordinary path may have slashes added to it.
  wchar_t *start = converted.chars;
  if (count > 6 && count < EP_PATH_MAX) {
    start += start[5] == ':' ? 4 : 6;
    *start = start[1] == ':' ? *start : '\\';
  }
  ep_windows_add_wide(path, start, count - (size_t)(start - converted.chars));
  return path->cut ? EP_BAD_NAME : EP_OK;
}

/// Opens a file or folder to ask about it, which others cannot forbid.
static ep_error open_to_ask(const char *path, HANDLE *file) {
  EP_TRY(ep_windows_path(path, &first_path));
  return ep_windows_open(first_path.chars, 0, OPEN_EXISTING,
                         FILE_FLAG_BACKUP_SEMANTICS, file);
}

ep_error ep_os_identify(const char *path, struct ep_file_id *id) {
  *id = (struct ep_file_id){0};
  if (ep_is_null_device(path))
    return EP_NULL;
  // Merely opening a pipe would use up its server.
  if (!strncmp(path, "\\\\.\\", 4) || !strncmp(path, "//./", 4))
    return ep_is_null_device(path + 4) ? EP_NULL : EP_STREAM;
  HANDLE file;
  EP_TRY(open_to_ask(path, &file));
  ep_error error = ep_windows_identify(file, id);
  CloseHandle(file);
  return error;
}

struct ep_file_id ep_os_root(void) { return (struct ep_file_id){0}; }

ep_error ep_os_rename(const char *from, const char *to) {
  EP_TRY(ep_windows_path(from, &first_path));
  EP_TRY(ep_windows_path(to, &second_path));
  return ep_windows_check(MoveFileExW(first_path.chars, second_path.chars,
                                      MOVEFILE_REPLACE_EXISTING));
}

ep_error ep_os_remove(const char *path) {
  EP_TRY(ep_windows_path(path, &first_path));
  return ep_windows_check(DeleteFileW(first_path.chars));
}

ep_error ep_os_make_folder(const char *path, unsigned mode) {
  (void)mode;
  EP_TRY(ep_windows_path(path, &first_path));
  return ep_windows_check(CreateDirectoryW(first_path.chars, NULL));
}

ep_error ep_os_follow_links(char *path, char *scratch) {
  EP_TRY(ep_windows_path(path, &first_path));
  DWORD attributes = GetFileAttributesW(first_path.chars);
  HANDLE file;
  // A dangling link is left to CreateFileW, which creates its target.
  if (attributes == INVALID_FILE_ATTRIBUTES ||
      !(attributes & FILE_ATTRIBUTE_REPARSE_POINT) || open_to_ask(path, &file))
    return EP_OK;
  struct ep_text target = ep_text_in(scratch, EP_PATH_MAX);
  if (!ep_windows_path_of(file, &target))
    memcpy(path, scratch, target.length + 1);
  CloseHandle(file);
  return EP_OK;
}

void ep_os_current_folder(char *buffer, size_t capacity) {
  struct ep_text folder = ep_text_in(buffer, capacity);
  ep_windows_add_wide(&folder, converted.chars,
                      GetCurrentDirectoryW(EP_PATH_MAX, converted.chars));
}
