// Mappings of files and of zeros.

#include "linux.h"

#include <elf.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

size_t ep_os_page_size(void) { return ep_linux_auxval(AT_PAGESZ); }

uint64_t ep_os_address_limit(void) {
  struct rlimit limit;
  return EP_SYSCALL(SYS_prlimit64, 0, RLIMIT_AS, NULL, &limit) ? UINT64_MAX
                                                               : limit.rlim_cur;
}

static ep_error map_pages(int flags, intptr_t fd, uint64_t offset, size_t size,
                          void **address) {
  long mapped = EP_SYSCALL(SYS_mmap, *address, size, PROT_READ | PROT_WRITE,
                           flags | (*address ? MAP_FIXED : 0), fd, offset);
  if (mapped < 0)
    return mapped == -ENOMEM || fd < 0 ? EP_NO_MEMORY : EP_NO_MAP;
  *address = (void *)mapped;
  return EP_OK;
}

ep_error ep_os_map(const struct ep_file *file, uint64_t offset, size_t size,
                   void **address) {
  *address = NULL;
  return map_pages(MAP_SHARED, file->handle, offset, size, address);
}

ep_error ep_os_map_over(const struct ep_file *file, uint64_t offset,
                        size_t size, void *address) {
  return map_pages(MAP_SHARED, file->handle, offset, size, &address);
}

ep_error ep_os_map_zeros_over(size_t size, void *address) {
  return map_pages(MAP_PRIVATE | MAP_ANONYMOUS, -1, 0, size, &address);
}

void *ep_os_map_again(void *address, size_t size, void *place) {
  long again = EP_SYSCALL(SYS_mremap, address, 0, size,
                          MREMAP_MAYMOVE | (place ? MREMAP_FIXED : 0), place);
  return again < 0 ? NULL : (void *)again;
}

static void *allocate(int sharing, size_t size) {
  void *address = NULL;
  return map_pages(sharing | MAP_ANONYMOUS, -1, 0, size, &address) ? NULL
                                                                   : address;
}

void *ep_os_allocate(size_t size) { return allocate(MAP_PRIVATE, size); }
void *ep_os_allocate_shared(size_t size) { return allocate(MAP_SHARED, size); }

void *ep_os_allocate_wiped(size_t size) {
  enum { WIPE_ON_FORK = 18, NO_SUCH_ADVICE = 999 }; // Since Linux 4.14.
  void *address = ep_os_allocate(size);
  // Some emulators accept any advice, and follow none.
  if (!address || (!EP_SYSCALL(SYS_madvise, address, size, WIPE_ON_FORK) &&
                   EP_SYSCALL(SYS_madvise, address, size, NO_SUCH_ADVICE)))
    return address;
  ep_os_free(address, size);
  return NULL;
}

void ep_os_free(void *address, size_t size) {
  // A failure leaks the pages, and nothing can be done about that.
  if (address)
    EP_SYSCALL(SYS_munmap, address, size);
}

ep_error ep_os_sync_mapping(void *address, size_t size) {
  return ep_linux_check(EP_SYSCALL(SYS_msync, address, size, MS_SYNC));
}

void *ep_os_malloc(size_t size) { return malloc(size); }

extern void __msan_unpoison(const volatile void *address, size_t size) EP_WEAK;

void ep_os_hand_over(const void *address, size_t size) {
  if (__msan_unpoison)
    __msan_unpoison(address, size);
}
