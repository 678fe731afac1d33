// Mappings of files and of zeros.

#include "linux.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

size_t ep_os_page_size(void) { return (size_t)getpagesize(); }

static ep_error map_pages(int flags, int fd, uint64_t offset, size_t size,
                          void **address) {
  void *mapped;
  do
    mapped = mmap(*address, size, PROT_READ | PROT_WRITE,
                  flags | (*address ? MAP_FIXED : 0), fd, (off_t)offset);
  while (mapped == MAP_FAILED && errno == EINTR);
  if (mapped == MAP_FAILED)
    return errno == ENOMEM || fd < 0 ? EP_NO_MEMORY : EP_NO_MAP;
  *address = mapped;
  return EP_OK;
}

ep_error ep_os_map(const struct ep_file *file, uint64_t offset, size_t size,
                   void **address) {
  *address = NULL;
  return map_pages(MAP_SHARED, (int)file->handle, offset, size, address);
}

ep_error ep_os_map_over(const struct ep_file *file, uint64_t offset,
                        size_t size, void *address) {
  return map_pages(MAP_SHARED, (int)file->handle, offset, size, &address);
}

ep_error ep_os_map_zeros_over(size_t size, void *address) {
  return map_pages(MAP_PRIVATE | MAP_ANONYMOUS, -1, 0, size, &address);
}

void *ep_os_map_again(void *address, size_t size) {
  void *again = mremap(address, 0, size, MREMAP_MAYMOVE);
  return again == MAP_FAILED ? NULL : again;
}

static void *allocate(int sharing, size_t size) {
  void *address = NULL;
  return map_pages(sharing | MAP_ANONYMOUS, -1, 0, size, &address) ? NULL
                                                                   : address;
}

void *ep_os_allocate(size_t size) { return allocate(MAP_PRIVATE, size); }
void *ep_os_allocate_shared(size_t size) { return allocate(MAP_SHARED, size); }

void ep_os_free(void *address, size_t size) {
  // A failure leaks the pages, and nothing can be done about that.
  if (address)
    munmap(address, size);
}

ep_error ep_os_sync_mapping(void *address, size_t size) {
  int result;
  EP_RETRY(result, msync(address, size, MS_SYNC));
  return ep_linux_check(result);
}

void *ep_os_malloc(size_t size) { return malloc(size); }
