// Threads, and their IDs read without a call.

#include "linux.h"

#include <pthread.h>
#include <sys/prctl.h>
#include <time.h>

uintptr_t ep_os_thread(void) { return (uintptr_t)__builtin_thread_pointer(); }

/// The same thread, as libc has it.
static uintptr_t libc_thread(void) {
#ifdef __x86_64__
  // They are the same, and a static glibc 2.17 may have no pthread_self.
  return ep_os_thread();
#else
  return (uintptr_t)pthread_self();
#endif
}

bool ep_os_thread_was_ended(uintptr_t thread) {
  (void)thread;
  return false;
}

const char *ep_os_single_thread_flag(void) { return &__libc_single_threaded; }

void ep_os_call_keeping_vectors(void (*function)(void *), void *argument) {
  function(argument); // The kernel keeps them.
}

bool ep_os_thread_lives(uint32_t id) {
  // If a sandbox forbids the question, the safe answer is yes.
  return EP_SYSCALL(SYS_tgkill, ep_os_pid(), id, 0) != -ESRCH;
}

static bool holds_id(const void *address, intptr_t *offset) {
  enum { MOST_DISTANCE = 1 << 12 };
  *offset = (intptr_t)((uintptr_t)address - ep_os_thread());
  return *offset > -MOST_DISTANCE && *offset < MOST_DISTANCE &&
         ep_os_thread_word(*offset) == (uint32_t)EP_SYSCALL(SYS_gettid);
}

/// libc keeps the ID in the structure that a pthread_t points to, and makes a
/// thread's clock from it and nothing else. So the clock of a made-up thread,
/// each word of which holds its own position, says which word it is.
static const uint32_t *ask_libc_for_id(void) {
  enum { WORDS = 512, CLOCK_TYPE_BITS = 3 };
  EP_BULKY static _Alignas(64) uint32_t made_up[WORDS];
  for (uint32_t i = 0; i < WORDS; ++i)
    made_up[i] = i + 1;
  clockid_t clock;
  if (!pthread_getcpuclockid ||
      pthread_getcpuclockid((pthread_t)made_up, &clock))
    return NULL;
  uint32_t word = (~(uint32_t)clock >> CLOCK_TYPE_BITS) - 1;
  return word < WORDS ? (const uint32_t *)libc_thread() + word : NULL;
}

/// For a static program, which may lack the function to ask. musl has kept the
/// ID here since 1.2.2, and glibc for far longer.
static const void *usual_place_of_id(void) {
#ifdef __x86_64__
  enum { IN_GLIBC = 720, IN_MUSL = 48 };
#else
  enum { IN_GLIBC = 208, IN_MUSL = 32 };
#endif
  return (const char *)libc_thread() +
         (ep_linux_has_glibc() ? IN_GLIBC : IN_MUSL);
}

static intptr_t found_id_offset;

bool ep_os_find_thread_id(intptr_t *offset) {
  // glibc has the kernel clear the ID when the thread ends. Not every kernel
  // will say where that is, and musl names another word.
  void *cleared = NULL;
  bool is_found = (!EP_SYSCALL(SYS_prctl, PR_GET_TID_ADDRESS, &cleared) &&
                   holds_id(cleared, offset)) ||
                  holds_id(ask_libc_for_id(), offset) ||
                  holds_id(usual_place_of_id(), offset);
  if (is_found)
    __atomic_store_n(&found_id_offset, *offset, __ATOMIC_RELAXED);
  return is_found;
}

uint32_t ep_linux_thread_id(void) {
  intptr_t offset = __atomic_load_n(&found_id_offset, __ATOMIC_RELAXED);
  return offset ? ep_os_thread_word(offset) : (uint32_t)EP_SYSCALL(SYS_gettid);
}
