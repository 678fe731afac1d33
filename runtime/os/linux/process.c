// The process, its threads and its environment.

#include "linux.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

extern char __libc_single_threaded EP_WEAK; // Since glibc 2.32.

uint32_t ep_os_pid(void) { return (uint32_t)getpid(); }

uint64_t ep_os_process_token(void) {
  // The kernel draws these bytes at exec. libc makes secrets of them, so only
  // a short hash leaves the process.
  const uint8_t *random = (const uint8_t *)getauxval(AT_RANDOM);
  uint64_t hash = random ? ep_hash_bytes(0, random, 16) : 0;
  return hash << 32 | ep_os_pid();
}

uintptr_t ep_os_thread(void) { return (uintptr_t)pthread_self(); }

bool ep_os_thread_was_ended(uintptr_t thread) {
  (void)thread;
  return false;
}

bool ep_os_has_threads(void) {
  return !&__libc_single_threaded || !__libc_single_threaded;
}

void ep_os_add_program_text(struct ep_text *text, const char *string) {
  ep_text_add(text, string);
}

const char *ep_os_getenv(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

ep_error ep_os_setenv(const char *name, const char *value) {
  return ep_linux_check(setenv(name, value, 1));
}

void ep_os_current_folder(char *buffer, size_t capacity) {
  if (!getcwd(buffer, capacity))
    buffer[0] = '\0';
}

void ep_os_host_name(char *buffer, size_t capacity) {
  if (gethostname(buffer, capacity) < 0)
    buffer[0] = '\0';
  buffer[capacity - 1] = '\0';
}

uint64_t ep_os_milliseconds(void) {
  struct timespec now;
  if (clock_gettime(CLOCK_MONOTONIC, &now) < 0)
    return 0;
  return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

void ep_os_sleep(unsigned microseconds) {
  // Callers poll, so waking early does no harm.
  nanosleep(&(struct timespec){.tv_nsec = microseconds * 1000L}, NULL);
}

// A sanitizer sees what the runtime does through libc, but not what it does
// itself: neither its lock nor how its buffers get their values.
void AnnotateIgnoreWritesBegin(const char *file, int line) EP_WEAK;
void AnnotateIgnoreWritesEnd(const char *file, int line) EP_WEAK;
void __msan_scoped_disable_interceptor_checks(void) EP_WEAK;
void __msan_scoped_enable_interceptor_checks(void) EP_WEAK;

static void hide_from_sanitizers(bool hide) {
  if (AnnotateIgnoreWritesBegin && AnnotateIgnoreWritesEnd)
    (hide ? AnnotateIgnoreWritesBegin : AnnotateIgnoreWritesEnd)("", 0);
  if (__msan_scoped_disable_interceptor_checks)
    (hide ? __msan_scoped_disable_interceptor_checks
          : __msan_scoped_enable_interceptor_checks)();
}

struct saved_state {
  sigset_t mask;
  int cancel_state, error_number;
  bool masked;
};

_Static_assert(sizeof(struct saved_state) <= sizeof(struct ep_held_signals),
               "struct ep_held_signals is too small");

void ep_os_hold_signals(struct ep_held_signals *held) {
  struct saved_state saved = {.error_number = errno};
  hide_from_sanitizers(true);
  // Faults cannot wait: blocking one would turn it into instant death.
  static const int faults[] = {SIGSEGV, SIGBUS,  SIGILL,
                               SIGFPE,  SIGTRAP, SIGSYS};
  sigset_t blocked;
  sigfillset(&blocked);
  for (size_t i = 0; i < EP_LENGTH(faults); ++i)
    sigdelset(&blocked, faults[i]);
  saved.masked = sigprocmask(SIG_BLOCK, &blocked, &saved.mask) == 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved.cancel_state);
  memcpy(held, &saved, sizeof saved);
}

void ep_os_restore_signals(const struct ep_held_signals *held) {
  struct saved_state saved;
  memcpy(&saved, held, sizeof saved);
  pthread_setcancelstate(saved.cancel_state, NULL);
  hide_from_sanitizers(false);
  if (saved.masked) {
    int result;
    EP_RETRY(result, sigprocmask(SIG_SETMASK, &saved.mask, NULL));
  }
  errno = saved.error_number;
}

ep_error ep_os_watch_forks(void (*before)(void), void (*in_parent)(void),
                           void (*in_child)(void)) {
  // libc drops these handlers when the module is unloaded.
  int number = pthread_atfork(before, in_parent, in_child);
  return number ? ep_linux_error(number) : EP_OK;
}
