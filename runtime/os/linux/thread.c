// Thread IDs, read without a call.

#include "linux.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// An older glibc has this in libpthread, which the program may do without.
#if defined(__GLIBC__) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 34
#pragma weak pthread_getcpuclockid
#endif

uint32_t ep_os_thread_id(void) { return (uint32_t)syscall(SYS_gettid); }

bool ep_os_thread_lives(uint32_t id) {
  int saved = errno;
  // If a sandbox forbids the question, the safe answer is yes.
  bool lives = syscall(SYS_tgkill, getpid(), id, 0) == 0 || errno != ESRCH;
  errno = saved;
  return lives;
}

bool ep_os_find_thread_id(intptr_t *offset) {
  // libc keeps the ID in the structure that a pthread_t points to, and makes a
  // thread's clock from it and nothing else. So the clock of a made-up thread,
  // each word of which holds its own position, says which word it is.
  enum { WORDS = 512, CLOCK_TYPE_BITS = 3 };
  _Alignas(64) uint32_t made_up[WORDS];
  for (uint32_t i = 0; i < WORDS; ++i)
    made_up[i] = i + 1;
  clockid_t clock;
  int (*clock_of)(pthread_t, clockid_t *) = pthread_getcpuclockid;
  if (!clock_of || clock_of((pthread_t)made_up, &clock))
    return false;
  uint32_t word = (~(uint32_t)clock >> CLOCK_TYPE_BITS) - 1;
  if (word >= WORDS)
    return false;
  *offset = (intptr_t)((uintptr_t)pthread_self() + word * sizeof word -
                       (uintptr_t)__builtin_thread_pointer());
  return ep_os_thread_word(*offset) == ep_os_thread_id();
}
