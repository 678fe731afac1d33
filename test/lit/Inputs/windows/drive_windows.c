// drive's commands for Windows. Its arguments are UTF-8.

#include "../drive.h"

#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

void *open_library(const char *name) {
  char path[8192];
  snprintf(path, sizeof path, "%s\\%s.dll", folder, name);
  HMODULE library = LoadLibraryA(path);
  require(library != NULL, "LoadLibrary");
  return library;
}

void close_library(void *library) {
  require(FreeLibrary(library), "FreeLibrary");
}

void (*find_function(void *library, const char *name))(void) {
  return (void (*)(void))GetProcAddress(library, name);
}

/// With the status that a shell gives SIGKILL.
static void do_kill(void) { TerminateProcess(GetCurrentProcess(), 137); }
static void do_exit_process(void) { ExitProcess(0); }

static HANDLE has_begun;

static DWORD kill_later(void *microseconds) {
  SetEvent(has_begun);
  LARGE_INTEGER rate, start, now;
  QueryPerformanceFrequency(&rate);
  QueryPerformanceCounter(&start);
  do
    QueryPerformanceCounter(&now);
  while ((now.QuadPart - start.QuadPart) * 1000000 / rate.QuadPart <
         (intptr_t)microseconds);
  do_kill();
  return 0;
}

/// kill_after MICROSECONDS, while the next commands run.
static void do_kill_after(void) {
  // A thread cannot begin while a DLL is loading, so wait for that.
  has_begun = CreateEventA(NULL, FALSE, FALSE, NULL);
  require(CreateThread(NULL, 0, kill_later, (void *)(intptr_t)number(), 0,
                       NULL) != NULL,
          "CreateThread");
  WaitForSingleObject(has_begun, INFINITE);
}

static void do_hang(void) { Sleep(INFINITE); }

static DWORD call_function(void *function) {
  ((void (*)(void))function)();
  return 0;
}

/// in_thread LIBRARY FUNCTION: calls it in a thread that is not waited for.
static void do_in_thread(void) {
  void *library = *handle_of(word());
  require(CreateThread(NULL, 0, call_function,
                       (void *)find_function(library, word()), 0, NULL) != NULL,
          "CreateThread");
}

/// invoke LIBRARY FUNCTION
static void do_invoke(void) {
  void *library = *handle_of(word());
  call_function((void *)find_function(library, word()));
}

static long calls;

static DWORD call_often(void *function) {
  for (long i = 0; i < calls; ++i)
    call_function(function);
  return 0;
}

/// crowd LIBRARY THREADS CALLS
static void do_crowd(void) {
  const char *name = word();
  void *function = (void *)find_function(*handle_of(name), name);
  HANDLE threads[MAXIMUM_WAIT_OBJECTS];
  DWORD count = (DWORD)number();
  calls = number();
  for (DWORD i = 0; i < count; ++i)
    threads[i] = CreateThread(NULL, 0, call_often, function, 0, NULL);
  require(WaitForMultipleObjects(count, threads, TRUE, INFINITE) != WAIT_FAILED,
          "the threads");
}

static void do_sleep(void) { Sleep((DWORD)number()); }

/// Waits until a file of that name exists.
static void do_await(void) {
  for (const char *name = word();
       GetFileAttributesA(name) == INVALID_FILE_ATTRIBUTES;)
    Sleep(1);
}

static void do_touch(void) { require(CreateDirectoryA(word(), NULL), "touch"); }

/// hold PATH: keeps a file open for reading, and shares it with no one.
static void do_hold(void) {
  require(CreateFileA(word(), GENERIC_READ, 0, NULL, OPEN_EXISTING, 0, NULL) !=
              INVALID_HANDLE_VALUE,
          "CreateFile");
}

/// Prints what a leak would make grow.
static void do_usage(void) {
  unsigned regions = 0, handles = 0;
  MEMORY_BASIC_INFORMATION region;
  for (char *at = NULL; VirtualQuery(at, &region, sizeof region);
       at += region.RegionSize)
    regions +=
        region.State != MEM_FREE && region.BaseAddress == region.AllocationBase;
  DWORD flags;
  for (intptr_t handle = 4; handle < 8192; handle += 4)
    handles += GetHandleInformation((HANDLE)handle, &flags) != 0;
  printf("%u regions, %u handles\n", regions, handles);
}

const struct command system_commands[] = {
    COMMAND(kill),
    COMMAND(exit_process),
    COMMAND(kill_after),
    COMMAND(hang),
    COMMAND(in_thread),
    COMMAND(invoke),
    COMMAND(crowd),
    COMMAND(sleep),
    COMMAND(await),
    COMMAND(touch),
    COMMAND(hold),
    COMMAND(usage),
    {0},
};

int wmain(int argc, wchar_t **wide) {
  static char text[1 << 16], *argv[4096];
  int used = 0;
  for (int i = 0; i < argc; ++i) {
    argv[i] = text + used;
    used += WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, argv[i],
                                (int)sizeof text - used, NULL, NULL);
  }
  return drive(argv);
}
