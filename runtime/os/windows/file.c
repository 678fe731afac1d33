// Opening, reading, writing and naming files.

#include "windows.h"

enum { MAX_UNNAMED = 64, MAX_TRANSFER = 1 << 30 };

/// The argument of FileRenameInfo, whose path also serves for opening.
static struct {
  DWORD replace;
  HANDLE folder;
  DWORD size;
  struct ep_wide path;
} request;

ep_error ep_windows_error(void) {
  DWORD number = GetLastError();
  switch (number) {
  case ERROR_FILE_NOT_FOUND:
  case ERROR_PATH_NOT_FOUND:
  case ERROR_INVALID_DRIVE:
  case ERROR_BAD_NETPATH:
    return EP_MISSING;
  case ERROR_FILE_EXISTS:
  case ERROR_ALREADY_EXISTS:
    return EP_EXISTS;
  case ERROR_ACCESS_DENIED:
  case ERROR_WRITE_PROTECT:
    return EP_DENIED;
  case ERROR_DIRECTORY:
    return EP_NOT_FOLDER;
  case ERROR_INVALID_NAME:
  case ERROR_FILENAME_EXCED_RANGE:
    return EP_BAD_NAME;
  case ERROR_DISK_FULL:
  case ERROR_HANDLE_DISK_FULL:
  case ERROR_DISK_QUOTA_EXCEEDED:
    return EP_NO_SPACE;
  case ERROR_FILE_TOO_LARGE:
    return EP_TOO_BIG;
  case ERROR_TOO_MANY_OPEN_FILES:
    return EP_NO_FDS;
  case ERROR_NOT_ENOUGH_MEMORY:
  case ERROR_OUTOFMEMORY:
  case ERROR_COMMITMENT_LIMIT:
    return EP_NO_MEMORY;
  case ERROR_BROKEN_PIPE:
  case ERROR_NO_DATA:
    return EP_NO_READER;
  case ERROR_CRC:
  case ERROR_WRITE_FAULT:
  case ERROR_GEN_FAILURE:
  case ERROR_NETNAME_DELETED:
  case ERROR_IO_DEVICE:
    return EP_IO;
  case ERROR_SHARING_VIOLATION:
  case ERROR_LOCK_VIOLATION:
    return EP_BUSY;
  default:
    return EP_SYSTEM + (ep_error)(number & 0xffff);
  }
}

ep_error ep_windows_open(const wchar_t *path, DWORD access, DWORD creation,
                         DWORD flags, HANDLE *file) {
  *file =
      CreateFileW(path, access, FILE_SHARE_ALL, NULL, creation, flags, NULL);
  return ep_windows_check(*file != INVALID_HANDLE_VALUE);
}

ep_error ep_windows_identify(HANDLE file, struct ep_file_id *id) {
  if (GetFileType(file) != FILE_TYPE_DISK)
    return EP_STREAM;
  BY_HANDLE_FILE_INFORMATION about;
  EP_TRY(ep_windows_check(GetFileInformationByHandle(file, &about)));
  *id = (struct ep_file_id){about.volume,
                            (uint64_t)about.index_high << 32 | about.index_low};
  return about.attributes & FILE_ATTRIBUTE_DIRECTORY ? EP_IS_FOLDER : EP_OK;
}

static ep_error delete_on_close(HANDLE file, uint8_t wanted) {
  return ep_windows_check(SetFileInformationByHandle(file, FileDispositionInfo,
                                                     &wanted, sizeof wanted));
}

/// Creates request.path, in place of any such file that no one has open.
static ep_error create_temporary(HANDLE *file) {
  const wchar_t *path = request.path.chars;
  ep_error error = ep_windows_open(path, DELETE, CREATE_NEW, 0, file);
  if (error != EP_EXISTS)
    return error;
  HANDLE stray = CreateFileW(path, DELETE, 0, NULL, OPEN_EXISTING,
                             FILE_FLAG_DELETE_ON_CLOSE, NULL);
  if (stray == INVALID_HANDLE_VALUE)
    return EP_EXISTS;
  CloseHandle(stray);
  return ep_windows_open(path, DELETE, CREATE_NEW, 0, file);
}

/// Every file has a name here, but this one is marked for deletion. Only the
/// second handle may delete: while one such is open, most programs cannot open
/// the file at all.
static ep_error open_unnamed(const char *folder, struct ep_file *file) {
  static char name[EP_PATH_MAX];
  HANDLE deleter = NULL, handle;
  ep_error error = EP_EXISTS;
  // A file that is marked for deletion denies access.
  for (unsigned i = 0;
       i < MAX_UNNAMED &&
       (error == EP_EXISTS || error == EP_DENIED || error == EP_BUSY);
       ++i) {
    struct ep_text text = EP_TEXT(name);
    ep_text_format(&text, "%s.everprof-%u.tmp", folder, i);
    EP_TRY(text.cut ? EP_BAD_NAME : ep_windows_path(name, &request.path));
    error = create_temporary(&deleter);
  }
  EP_TRY(error);

  error = ep_windows_open(request.path.chars, GENERIC_READ | GENERIC_WRITE,
                          OPEN_EXISTING, 0, &handle);
  ep_error unmarked = delete_on_close(deleter, true);
  if (error || unmarked) {
    if (!error)
      CloseHandle(handle);
    CloseHandle(deleter);
    DeleteFileW(request.path.chars);
    return error ? error : unmarked;
  }
  file->handle = (intptr_t)handle;
  file->second_handle = (intptr_t)deleter;
  return EP_OK;
}

static ep_error open_named(const char *path, enum ep_open_mode mode,
                           struct ep_file *file) {
  static const struct {
    DWORD access, creation;
  } ways[] = {
      [EP_OPEN_EXISTING] = {GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING},
      [EP_OPEN_NEW] = {GENERIC_READ | GENERIC_WRITE, CREATE_NEW},
      [EP_OPEN_STREAM] = {GENERIC_WRITE, OPEN_EXISTING},
      [EP_OPEN_LOG] = {FILE_APPEND_DATA, OPEN_ALWAYS},
  };
  if (mode == EP_OPEN_EXISTING)
    EP_TRY(ep_os_identify(path, &file->id));
  EP_TRY(ep_windows_path(path, &request.path));
  HANDLE handle;
  EP_TRY(ep_windows_open(request.path.chars, ways[mode].access,
                         ways[mode].creation, 0, &handle));
  file->handle = (intptr_t)handle;
  return EP_OK;
}

ep_error ep_os_open(const char *path, enum ep_open_mode mode,
                    struct ep_file *file) {
  // A file has no holes unless someone has asked for them.
  *file = (struct ep_file){.solid_size = UINT64_MAX, .size_limit = INT64_MAX};
  EP_TRY(mode == EP_OPEN_UNNAMED ? open_unnamed(path, file)
                                 : open_named(path, mode, file));
  if (mode == EP_OPEN_STREAM || mode == EP_OPEN_LOG)
    return EP_OK;
  ep_error error = ep_windows_identify(ep_handle(file), &file->id);
  if (error)
    ep_os_close(file);
  return error;
}

ep_error ep_os_close(struct ep_file *file) {
  ep_windows_unlock_lane(file);
  if (file->second_handle)
    CloseHandle((HANDLE)file->second_handle);
  return ep_windows_check(CloseHandle(ep_handle(file)));
}

ep_error ep_os_name(struct ep_file *unnamed, const char *path) {
  HANDLE deleter = (HANDLE)unnamed->second_handle;
  EP_TRY(ep_windows_path(path, &request.path));
  for (request.size = 0; request.path.chars[request.size / sizeof(wchar_t)];)
    request.size += sizeof(wchar_t);
  EP_TRY(delete_on_close(deleter, false));
  ep_error error = ep_windows_check(SetFileInformationByHandle(
      deleter, FileRenameInfo, &request, sizeof request));
  if (error) {
    delete_on_close(deleter, true); // Or else the next one removes it.
    return error;
  }
  unnamed->second_handle = 0;
  CloseHandle(deleter);
  return EP_OK;
}

ep_error ep_os_size(const struct ep_file *file, uint64_t *size) {
  return ep_windows_check(GetFileSizeEx(ep_handle(file), (int64_t *)size));
}

ep_error ep_os_read(const struct ep_file *file, uint64_t offset, void *to,
                    size_t size) {
  DWORD count;
  for (size_t done = 0; done < size; done += count) {
    EP_TRY(ep_windows_check(ReadFile(ep_handle(file), (char *)to + done,
                                     (DWORD)ep_min(size - done, MAX_TRANSFER),
                                     &count,
                                     &(OVERLAPPED){.offset = offset + done})));
    if (!count)
      return EP_IO;
  }
  return EP_OK;
}

ep_error ep_os_write(const struct ep_file *file, uint64_t offset,
                     const void *from, size_t size) {
  DWORD count;
  for (size_t done = 0; done < size; done += count) {
    EP_TRY(ep_windows_check(
        WriteFile(ep_handle(file), (const char *)from + done,
                  (DWORD)ep_min(size - done, MAX_TRANSFER), &count,
                  &(OVERLAPPED){.offset = offset + done})));
    if (!count)
      return EP_IO;
  }
  return EP_OK;
}

ep_error ep_os_reserve(const struct ep_file *file, uint64_t offset,
                       uint64_t size) {
  // Unlike setting the end, this is allowed while others have the file mapped.
  uint64_t end;
  EP_TRY(ep_os_size(file, &end));
  return ep_os_write_zeros(file, end, offset + size);
}

ep_error ep_os_clear(const struct ep_file *file, uint64_t from, uint64_t to) {
  return ep_os_write_zeros(file, from, to);
}

ep_error ep_os_truncate(const struct ep_file *file, uint64_t size) {
  return ep_windows_check(SetFileInformationByHandle(
      ep_handle(file), FileEndOfFileInfo, &size, sizeof size));
}

ep_error ep_os_settle(const struct ep_file *file) {
  return ep_windows_check(FlushFileBuffers(ep_handle(file)));
}

ep_error ep_os_sync(const char *path) {
  struct ep_file file;
  ep_error error = ep_os_open(path, EP_OPEN_EXISTING, &file);
  if (error) // Flushing a file also flushes its name.
    return error == EP_IS_FOLDER ? EP_OK : error;
  error = ep_os_settle(&file);
  ep_os_close(&file);
  return error;
}
