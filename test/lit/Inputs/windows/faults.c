// Linked into a DLL, this comes between the runtime and kernel32, and does what
// the variable FAULT says:
//
//   kill:N  fail:N  to the Nth call that opens, changes, locks, maps or flushes
//   exit:N          has another thread end the process during that call
//   refuse:NAME     fails every call of that function
//   busy:NAME       fails two in three of them, with a lock violation
//
// The folder "injected" appears if there was such a call.

#include <stdlib.h>
#include <string.h>
#include <windows.h>

typedef intptr_t word;
typedef word (*function)(word, word, word, word, word, word, word);

static function real(const char *name) {
  return (function)GetProcAddress(GetModuleHandleA("kernel32"), name);
}

static DWORD exit_process(void *unused) {
  (void)unused;
  ExitProcess(0);
}

static BOOL fails(const char *name) {
  static long calls;
  char fault[64] = "";
  GetEnvironmentVariableA("FAULT", fault, sizeof fault);
  const char *colon = strchr(fault, ':');
  if (!colon ||
      (strcmp(colon + 1, name) != 0 && strtol(colon + 1, NULL, 10) != ++calls))
    return FALSE;
  CreateDirectoryA("injected", NULL);
  static int busy_calls;
  if (*fault == 'b') {
    SetLastError(ERROR_LOCK_VIOLATION);
    return ++busy_calls % 3 != 0;
  }
  if (*fault == 'k')
    TerminateProcess(GetCurrentProcess(), 137);
  if (*fault == 'e' && CreateThread(NULL, 0, exit_process, NULL, 0, NULL))
    Sleep(INFINITE);
  SetLastError(*fault == 'f' ? ERROR_DISK_FULL : ERROR_NOT_SUPPORTED);
  return TRUE;
}

#define INTERPOSE(name, failure)                                               \
  static word wrap_##name(word a, word b, word c, word d, word e, word f,      \
                          word g) {                                            \
    return fails(#name) ? (failure) : real(#name)(a, b, c, d, e, f, g);        \
  }                                                                            \
  function __imp_##name = wrap_##name

INTERPOSE(CreateFileW, -1);
INTERPOSE(FlushFileBuffers, 0);
INTERPOSE(FlushViewOfFile, 0);
INTERPOSE(LockFileEx, 0);
INTERPOSE(MapViewOfFile, 0);
INTERPOSE(MoveFileExW, 0);
INTERPOSE(SetFileInformationByHandle, 0);
INTERPOSE(UnlockFileEx, 0);
INTERPOSE(WriteFile, 0);
