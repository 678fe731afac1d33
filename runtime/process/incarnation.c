#include "incarnation.h"

void ep_forks_init(struct ep_forks *forks) {
  uint64_t *word = ep_os_allocate_wiped(sizeof *word);
  if (!word)
    word = &forks->spare;
  *word = forks->latest = ep_os_pid();
  __atomic_store_n(&forks->incarnation, word, __ATOMIC_RELEASE);
}

void ep_forks_free(struct ep_forks *forks) {
  if (ep_forks_are_certain(forks))
    ep_os_free(forks->incarnation, sizeof *forks->incarnation);
}

bool ep_forks_catch_up(struct ep_forks *forks) {
  uint64_t old = ep_incarnation(forks);
  if (old && ep_forks_are_certain(forks))
    return false;
  uint32_t pid = ep_os_pid();
  if ((uint32_t)old == pid)
    return false;
  uint64_t count = __atomic_load_n(&forks->latest, __ATOMIC_RELAXED) >> 32;
  uint64_t next = (count + 1) << 32 | pid;
  if (!__atomic_compare_exchange_n(forks->incarnation, &old, next, false,
                                   __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return false;
  __atomic_store_n(&forks->latest, next, __ATOMIC_RELAXED);
  return !old;
}

bool ep_forks_may_share_memory(const struct ep_forks *forks) {
  uint64_t incarnation = ep_incarnation(forks);
  return incarnation && (uint32_t)incarnation != ep_os_pid();
}
