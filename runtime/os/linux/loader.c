// Finds out whether the calling thread holds the loader's lock.
//
// glibc has no function for that. But the lock is an ordinary recursive mutex
// among the loader's variables, and such a mutex names its owner.

#include "linux.h"

#include <elf.h>
#include <pthread.h>

#ifdef __GLIBC__
static bool has_mutex_of(uint32_t thread, uintptr_t start, size_t size) {
  enum { STEP = _Alignof(pthread_mutex_t) };
  for (uintptr_t at = ep_align(start, STEP);
       at + sizeof(pthread_mutex_t) <= start + size; at += STEP) {
    const volatile pthread_mutex_t *mutex = (const void *)at;
    if ((uint32_t)mutex->__data.__owner == thread && mutex->__data.__count &&
        mutex->__data.__kind == PTHREAD_MUTEX_RECURSIVE)
      return true;
  }
  return false;
}

bool ep_linux_may_hold_loader_lock(void) {
  uintptr_t base = ep_linux_auxval(AT_BASE);
  if (!base)
    return true;
  const Elf64_Ehdr *header = (const void *)base;
  const Elf64_Phdr *segments = (const void *)(base + header->e_phoff);
  uint32_t thread = ep_linux_thread_id();
  for (size_t i = 0; i < header->e_phnum; ++i)
    if (segments[i].p_type == PT_LOAD && segments[i].p_flags & PF_W &&
        has_mutex_of(thread, base + segments[i].p_vaddr, segments[i].p_memsz))
      return true;
  return false;
}
#else
bool ep_linux_may_hold_loader_lock(void) { return true; }
#endif
