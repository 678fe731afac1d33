// The little of kernel32 that the runtime uses, for x86-64. Declaring it here
// lets any clang build the runtime for either ABI, with no SDK.

#ifndef EVERPROF_OS_KERNEL32_H
#define EVERPROF_OS_KERNEL32_H

#include <stddef.h>
#include <stdint.h>

typedef void *HANDLE;
typedef uint32_t DWORD;
typedef int BOOL;

#define INVALID_HANDLE_VALUE ((HANDLE) - 1)
#define STD_ERROR_HANDLE ((DWORD) - 12)
#define GENERIC_READ UINT32_C(0x80000000)
#define INVALID_FILE_ATTRIBUTES UINT32_MAX

enum {
  GENERIC_WRITE = 0x40000000,
  SYNCHRONIZE = 0x100000,
  DELETE = 0x10000,
  FILE_APPEND_DATA = 4,
  FILE_SHARE_ALL = 7,

  CREATE_NEW = 1,
  OPEN_EXISTING = 3,
  OPEN_ALWAYS = 4,

  FILE_ATTRIBUTE_DIRECTORY = 0x10,
  FILE_ATTRIBUTE_REPARSE_POINT = 0x400,
  FILE_FLAG_BACKUP_SEMANTICS = 0x2000000,
  FILE_FLAG_DELETE_ON_CLOSE = 0x4000000,
  FILE_TYPE_DISK = 1,

  FileRenameInfo = 3,
  FileDispositionInfo = 4,
  FileEndOfFileInfo = 6,
  MOVEFILE_REPLACE_EXISTING = 1,
  LOCKFILE_FAIL_IMMEDIATELY = 1,
  LOCKFILE_EXCLUSIVE_LOCK = 2,
  DUPLICATE_SAME_ACCESS = 2,

  PAGE_READWRITE = 4,
  FILE_MAP_WRITE = 2,
  MEM_COMMIT = 0x1000,
  MEM_RESERVE = 0x2000,
  MEM_RELEASE = 0x8000,
  MEM_MAPPED = 0x40000,

  CP_UTF8 = 65001,
  MB_ERR_INVALID_CHARS = 8,

  WAIT_OBJECT_0 = 0,
  ComputerNameDnsFullyQualified = 3,
  DLL_PROCESS_DETACH = 0,
  DLL_PROCESS_ATTACH = 1,
};

enum {
  ERROR_FILE_NOT_FOUND = 2,
  ERROR_PATH_NOT_FOUND = 3,
  ERROR_TOO_MANY_OPEN_FILES = 4,
  ERROR_ACCESS_DENIED = 5,
  ERROR_NOT_ENOUGH_MEMORY = 8,
  ERROR_OUTOFMEMORY = 14,
  ERROR_INVALID_DRIVE = 15,
  ERROR_WRITE_PROTECT = 19,
  ERROR_CRC = 23,
  ERROR_WRITE_FAULT = 29,
  ERROR_GEN_FAILURE = 31,
  ERROR_SHARING_VIOLATION = 32,
  ERROR_LOCK_VIOLATION = 33,
  ERROR_HANDLE_DISK_FULL = 39,
  ERROR_BAD_NETPATH = 53,
  ERROR_NETNAME_DELETED = 64,
  ERROR_FILE_EXISTS = 80,
  ERROR_INVALID_PARAMETER = 87,
  ERROR_BROKEN_PIPE = 109,
  ERROR_DISK_FULL = 112,
  ERROR_INVALID_NAME = 123,
  ERROR_NOT_LOCKED = 158,
  ERROR_ALREADY_EXISTS = 183,
  ERROR_FILENAME_EXCED_RANGE = 206,
  ERROR_FILE_TOO_LARGE = 223,
  ERROR_NO_DATA = 232,
  ERROR_DIRECTORY = 267,
  ERROR_IO_DEVICE = 1117,
  ERROR_DISK_QUOTA_EXCEEDED = 1295,
  ERROR_COMMITMENT_LIMIT = 1455,
};

typedef struct {
  uintptr_t status, count;
  uint64_t offset;
  HANDLE event;
} OVERLAPPED;

typedef struct {
  DWORD attributes, times[6], volume, size_high, size_low, links, index_high,
      index_low;
} BY_HANDLE_FILE_INFORMATION;

typedef struct {
  void *base, *allocation_base;
  DWORD allocation_protection;
  size_t size;
  DWORD state, protection, type;
} MEMORY_BASIC_INFORMATION;

#define KERNEL32 __attribute__((dllimport))

KERNEL32 DWORD GetLastError(void);
KERNEL32 void SetLastError(DWORD error);
KERNEL32 BOOL CloseHandle(HANDLE handle);
KERNEL32 BOOL DuplicateHandle(HANDLE from, HANDLE handle, HANDLE to,
                              HANDLE *copy, DWORD access, BOOL inherit,
                              DWORD options);

KERNEL32 HANDLE CreateFileW(const wchar_t *path, DWORD access, DWORD sharing,
                            void *security, DWORD creation, DWORD flags,
                            HANDLE model);
KERNEL32 BOOL ReadFile(HANDLE file, void *to, DWORD size, DWORD *done,
                       OVERLAPPED *place);
KERNEL32 BOOL WriteFile(HANDLE file, const void *from, DWORD size, DWORD *done,
                        OVERLAPPED *place);
KERNEL32 BOOL FlushFileBuffers(HANDLE file);
KERNEL32 DWORD GetFileType(HANDLE file);
KERNEL32 BOOL GetFileSizeEx(HANDLE file, int64_t *size);
KERNEL32 BOOL GetFileInformationByHandle(
    HANDLE file, BY_HANDLE_FILE_INFORMATION *information);
KERNEL32 BOOL SetFileInformationByHandle(HANDLE file, int kind,
                                         void *information, DWORD size);
KERNEL32 BOOL LockFileEx(HANDLE file, DWORD flags, DWORD reserved,
                         DWORD size_low, DWORD size_high, OVERLAPPED *place);
KERNEL32 BOOL UnlockFileEx(HANDLE file, DWORD reserved, DWORD size_low,
                           DWORD size_high, OVERLAPPED *place);

KERNEL32 DWORD GetFileAttributesW(const wchar_t *path);
KERNEL32 BOOL MoveFileExW(const wchar_t *from, const wchar_t *to, DWORD flags);
KERNEL32 BOOL DeleteFileW(const wchar_t *path);
KERNEL32 BOOL CreateDirectoryW(const wchar_t *path, void *security);
KERNEL32 DWORD GetCurrentDirectoryW(DWORD capacity, wchar_t *path);
KERNEL32 DWORD GetFullPathNameW(const wchar_t *path, DWORD capacity,
                                wchar_t *full, wchar_t **name);
KERNEL32 DWORD GetFinalPathNameByHandleW(HANDLE file, wchar_t *path,
                                         DWORD capacity, DWORD flags);
KERNEL32 int MultiByteToWideChar(unsigned page, DWORD flags, const char *from,
                                 int size, wchar_t *to, int capacity);
KERNEL32 int WideCharToMultiByte(unsigned page, DWORD flags,
                                 const wchar_t *from, int size, char *to,
                                 int capacity, const char *substitute,
                                 BOOL *substituted);

KERNEL32 HANDLE GetStdHandle(DWORD which);
KERNEL32 BOOL GetConsoleMode(HANDLE console, DWORD *mode);
KERNEL32 BOOL WriteConsoleW(HANDLE console, const wchar_t *from, DWORD count,
                            DWORD *done, void *reserved);
KERNEL32 void OutputDebugStringW(const wchar_t *string);

KERNEL32 HANDLE CreateFileMappingW(HANDLE file, void *security,
                                   DWORD protection, DWORD size_high,
                                   DWORD size_low, const wchar_t *name);
KERNEL32 void *MapViewOfFile(HANDLE mapping, DWORD access, DWORD offset_high,
                             DWORD offset_low, size_t size);
KERNEL32 BOOL FlushViewOfFile(const void *address, size_t size);
KERNEL32 BOOL UnmapViewOfFile(const void *address);
KERNEL32 void *VirtualAlloc(void *address, size_t size, DWORD type,
                            DWORD protection);
KERNEL32 BOOL VirtualFree(void *address, size_t size, DWORD type);
KERNEL32 size_t VirtualQuery(const void *address,
                             MEMORY_BASIC_INFORMATION *information,
                             size_t size);

KERNEL32 HANDLE GetCurrentProcess(void);
KERNEL32 DWORD GetCurrentProcessId(void);
KERNEL32 BOOL GetProcessTimes(HANDLE process, uint64_t *created,
                              uint64_t *ended, uint64_t *kernel,
                              uint64_t *user);
KERNEL32 DWORD GetCurrentThreadId(void);
KERNEL32 HANDLE OpenThread(DWORD access, BOOL inherit, DWORD id);
KERNEL32 DWORD WaitForSingleObject(HANDLE object, DWORD milliseconds);
KERNEL32 DWORD GetEnvironmentVariableW(const wchar_t *name, wchar_t *value,
                                       DWORD capacity);
KERNEL32 BOOL SetEnvironmentVariableA(const char *name, const char *value);
KERNEL32 BOOL GetComputerNameExW(int kind, wchar_t *name, DWORD *size);
KERNEL32 uint64_t GetTickCount64(void);
KERNEL32 void Sleep(DWORD milliseconds);

KERNEL32 HANDLE GetModuleHandleW(const wchar_t *name);
KERNEL32 DWORD GetModuleFileNameW(HANDLE module, wchar_t *path, DWORD capacity);
KERNEL32 void *GetProcAddress(HANDLE module, const char *name);
KERNEL32 BOOL K32EnumProcessModules(HANDLE process, HANDLE *modules, DWORD size,
                                    DWORD *needed);

#endif
