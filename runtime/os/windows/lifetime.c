// Calls the load and unload hooks, and tells FreeLibrary from exit.
//
// The loader calls a module's TLS callbacks before its entry point, both when
// it attaches and when it detaches. That is right for loading. Unloading must
// follow the destructors, so it is the module's first exit handler, which runs
// last. The callback stands in if there is no C library to run that, and in an
// executable that ends by ExitProcess.

#include "windows.h"

extern uint8_t __ImageBase[];

int atexit(void (*handler)(void));
EP_WITHOUT_LIBC(atexit, __everprof_no_atexit);

EP_HIDDEN int __everprof_no_atexit(void (*handler)(void)) {
  (void)handler;
  return -1;
}

static bool has_exit_handler, has_unloaded;

static bool is_executable(void) {
  return GetModuleHandleW(NULL) == __ImageBase;
}

/// At exit, other modules may still call this one. When in doubt, it is exit.
static bool is_exiting(void) {
  HANDLE ntdll = GetModuleHandleW(L"ntdll.dll");
  uint8_t (*in_progress)(void) =
      ntdll
          ? (uint8_t (*)(void))GetProcAddress(ntdll, "RtlDllShutdownInProgress")
          : NULL;
  return is_executable() || !in_progress || in_progress();
}

static void destruct(void) {
  if (has_unloaded)
    return;
  has_unloaded = true;
  DWORD saved = GetLastError();
  ep_hooks.unload(!is_exiting());
  SetLastError(saved);
}

static int construct(void) {
  ep_hooks.load();
  ep_windows_share_setting(true);
  has_exit_handler = !atexit(destruct);
  return 0;
}

static void on_tls_event(void *module, DWORD reason, void *reserved) {
  (void)module, (void)reserved;
  if (reason == DLL_PROCESS_ATTACH)
    ep_hooks.load();
  else if (reason == DLL_PROCESS_DETACH &&
           (!has_exit_handler || is_executable()))
    destruct();
}

typedef void (*tls_callback)(void *module, DWORD reason, void *reserved);

// This comes after the C library's own set-up, and before any constructor.
__attribute__((used, section(".CRT$XIB"))) static int (*const initialiser)(
    void) = construct;
// And this after the callbacks that destroy thread-local variables.
__attribute__((used, section(".CRT$XLY"))) static const tls_callback callback =
    on_tls_event;

// The C library has the directory that leads the loader to the callbacks.
static const tls_callback only_callback[] = {on_tls_event, NULL};
static DWORD tls_index;
EP_HIDDEN const struct {
  const void *start, *end;
  DWORD *index;
  const tls_callback *callbacks;
  DWORD zeros, flags;
} __everprof_tls_directory = {
    &tls_index, &tls_index + 1, &tls_index, only_callback, 0, 0};
EP_WITHOUT_LIBC(_tls_used, __everprof_tls_directory);
#ifdef __MINGW32__
EP_LINKER_OPTION("-include:_tls_used");
#else
EP_LINKER_OPTION("-include:everprof_without_tls"); // See tls.c.
#endif
