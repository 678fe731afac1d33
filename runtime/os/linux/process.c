// The process, its clock and its signals.

#include "linux.h"

#include <elf.h>
#include <signal.h>
#include <time.h>

uint32_t ep_os_pid(void) { return (uint32_t)EP_SYSCALL(SYS_getpid); }

uint64_t ep_os_process_token(void) {
  // The kernel draws these bytes at exec. libc makes secrets of them, so only
  // a short hash leaves the process.
  const uint8_t *random = (const uint8_t *)ep_linux_auxval(AT_RANDOM);
  uint64_t hash = random ? ep_hash_bytes(0, random, 16) : 0;
  return hash << 32 | ep_os_pid();
}

uint64_t ep_os_milliseconds(void) {
  struct timespec now;
  if (EP_SYSCALL(SYS_clock_gettime, CLOCK_MONOTONIC, &now))
    return 0;
  return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

void ep_os_sleep(unsigned microseconds) {
  // Callers poll, so waking early does no harm.
  struct timespec time = {.tv_nsec = microseconds * 1000L};
  EP_SYSCALL_ONCE(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &time);
}

enum { PRIVATE_FUTEX_WAIT = 128, PRIVATE_FUTEX_WAKE };

void ep_os_wait(const uint32_t *word, uint32_t value, unsigned microseconds) {
  struct timespec time = {.tv_nsec = microseconds * 1000L};
  EP_SYSCALL_ONCE(SYS_futex, word, PRIVATE_FUTEX_WAIT, value, &time);
}

void ep_os_wake_one(const uint32_t *word) {
  EP_SYSCALL(SYS_futex, word, PRIVATE_FUTEX_WAKE, 1);
}

void ep_os_hold_signals(struct ep_held_signals *held) {
  // Faults cannot wait: blocking one would turn it into instant death. The last
  // is glibc's own, by which setuid in another thread waits for this one.
  static const int exempt[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE,
                               SIGTRAP, SIGSYS, 33};
  uint64_t blocked = UINT64_MAX;
  for (size_t i = 0; i < EP_LENGTH(exempt); ++i)
    blocked &= ~ep_signal_bit(exempt[i]);
  held->last_error = (uint32_t)errno;
  held->has_mask = !EP_SYSCALL(SYS_rt_sigprocmask, SIG_BLOCK, &blocked,
                               &held->mask, sizeof blocked);
}

void ep_os_restore_signals(const struct ep_held_signals *held) {
  if (held->has_mask)
    EP_SYSCALL(SYS_rt_sigprocmask, SIG_SETMASK, &held->mask, NULL,
               sizeof held->mask);
  errno = (int)held->last_error;
}
