// The process, its threads and its environment.

#include "windows.h"

static struct ep_wide setting;

uint32_t ep_os_pid(void) { return GetCurrentProcessId(); }

uint64_t ep_os_process_token(void) {
  static uint64_t token;
  uint64_t created = 0, unused;
  if (!token) {
    GetProcessTimes(GetCurrentProcess(), &created, &unused, &unused, &unused);
    token = ep_hash(0, created) << 32 | ep_os_pid();
  }
  return token;
}

uintptr_t ep_os_thread(void) { return GetCurrentThreadId(); }

bool ep_os_thread_lives(uint32_t id) {
  DWORD saved = GetLastError();
  HANDLE thread = OpenThread(SYNCHRONIZE, false, id);
  // If the question is forbidden, the safe answer is yes.
  bool lives = thread ? WaitForSingleObject(thread, 0) != WAIT_OBJECT_0
                      : GetLastError() != ERROR_INVALID_PARAMETER;
  if (thread)
    CloseHandle(thread);
  SetLastError(saved);
  return lives;
}

bool ep_os_thread_was_ended(uintptr_t thread) {
  return !ep_os_thread_lives((uint32_t)thread);
}

bool ep_os_find_thread_id(intptr_t *offset) {
  enum { ID_IN_TEB = 0x48 };
  *offset = ID_IN_TEB;
  return true;
}

void ep_os_call_on_stack(struct ep_span stack, void (*function)(void *),
                         void *argument) {
  (void)stack; // Windows checks that a thread is on a stack that it knows.
  function(argument);
}

const char *ep_os_single_thread_flag(void) { return NULL; }

void ep_os_call_keeping_vectors(void (*function)(void *), void *argument) {
  enum { HAS_XSAVE = 1 << 27, X87_SSE_AND_AVX = 0xe7, LEGACY_SIZE = 512 };
  // The area's header, which follows the legacy part, must start as zeros.
  _Alignas(64) uint8_t area[2688];
  memset(area + LEGACY_SIZE, 0, 64);
  // A virtual machine is slow to answer.
  static uint32_t known_features;
  uint32_t features = __atomic_load_n(&known_features, __ATOMIC_RELAXED);
  if (!features) {
    uint32_t leaf = 1;
    __asm__("cpuid" : "+a"(leaf), "=c"(features) : : "rbx", "rdx");
    __atomic_store_n(&known_features, features, __ATOMIC_RELAXED);
  }
  if (features & HAS_XSAVE) {
    __asm__ volatile("xsave64 %0" : "+m"(area) : "a"(X87_SSE_AND_AVX), "d"(0));
    function(argument);
    __asm__ volatile("xrstor64 %0" : : "m"(area), "a"(X87_SSE_AND_AVX), "d"(0));
  } else {
    __asm__ volatile("fxsave64 %0" : "+m"(area));
    function(argument);
    __asm__ volatile("fxrstor64 %0" : : "m"(area));
  }
}

bool ep_os_is_privileged(void) { return false; }

const char *ep_os_getenv(const char *name) {
  static char value[EP_PATH_MAX];
  wchar_t wide_name[64];
  if (!MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name,
                           EP_LENGTH(wide_name)))
    return NULL;
  struct ep_text text = EP_TEXT(value);
  ep_windows_add_wide(
      &text, setting.chars,
      GetEnvironmentVariableW(wide_name, setting.chars, EP_PATH_MAX));
  // What is too long must look it, and not look unset.
  if (text.cut)
    memset(value, '?', sizeof value - 1);
  return *value ? value : NULL;
}

// The C library has a copy of the environment, for its getenv and _spawn.
int _putenv(const char *assignment);
EP_WITHOUT_LIBC(_putenv, __everprof_no_stdio);

static char assignment[128];
static bool is_unshared;

ep_error ep_os_setenv(const char *name, const char *value) {
  EP_TRY(ep_windows_check(SetEnvironmentVariableA(name, value)));
  struct ep_text text = EP_TEXT(assignment);
  ep_text_format(&text, "%s=%s", name, value);
  __atomic_store_n(&is_unshared, true, __ATOMIC_RELEASE);
  return EP_OK;
}

void ep_windows_share_setting(bool is_ready) {
  static bool library_is_ready;
  if (is_ready)
    library_is_ready = true;
  // If this fails, only the children of _spawn are affected.
  if (library_is_ready &&
      __atomic_exchange_n(&is_unshared, false, __ATOMIC_ACQUIRE))
    _putenv(assignment);
}

void ep_os_host_name(char *buffer, size_t capacity) {
  struct ep_text name = ep_text_in(buffer, capacity);
  DWORD count = EP_PATH_MAX;
  if (GetComputerNameExW(ComputerNameDnsFullyQualified, setting.chars, &count))
    ep_windows_add_wide(&name, setting.chars, count);
}

uint64_t ep_os_milliseconds(void) { return GetTickCount64(); }

void ep_os_sleep(unsigned microseconds) { Sleep((microseconds + 999) / 1000); }

// Kernel32 alone has no such wait, so this polls.
void ep_os_wait(const uint32_t *word, uint32_t value, unsigned microseconds) {
  (void)word, (void)value, (void)microseconds;
  Sleep(1);
}

void ep_os_wake_one(const uint32_t *word) { (void)word; }

void ep_os_hold_signals(struct ep_held_signals *held) {
  held->last_error = GetLastError();
}

void ep_os_restore_signals(const struct ep_held_signals *held) {
  ep_windows_share_setting(false);
  SetLastError(held->last_error);
}

ep_error ep_os_watch_forks(void (*in_child)(void)) {
  (void)in_child;
  return EP_OK;
}
