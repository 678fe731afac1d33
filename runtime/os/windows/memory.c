// Views of files, and zeroed memory.

#include "windows.h"

/// A view starts at a multiple of this in its file. Lanes need not, so a view
/// may take in the end of the lane before.
enum { VIEW_UNIT = 1 << 16, PAGE_SIZE = 4096 };

size_t ep_os_page_size(void) { return PAGE_SIZE; }

uint64_t ep_os_address_limit(void) { return UINT64_MAX; }

ep_error ep_os_map(const struct ep_file *file, uint64_t offset, size_t size,
                   void **address) {
  uint64_t slack = offset % VIEW_UNIT, start = offset - slack;
  HANDLE mapping =
      CreateFileMappingW(ep_handle(file), NULL, PAGE_READWRITE, 0, 0, NULL);
  uint8_t *view =
      mapping ? MapViewOfFile(mapping, FILE_MAP_WRITE, (DWORD)(start >> 32),
                              (DWORD)start, slack + size)
              : NULL;
  ep_error error = view                                 ? EP_OK
                   : ep_windows_error() == EP_NO_MEMORY ? EP_NO_MEMORY
                                                        : EP_NO_MAP;
  if (mapping)
    CloseHandle(mapping);
  *address = view ? view + slack : NULL;
  return error;
}

void *ep_os_allocate(size_t size) {
  return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void *ep_os_allocate_shared(size_t size) { return ep_os_allocate(size); }

void ep_os_free(void *address, size_t size) {
  (void)size;
  // A failure leaks the pages, and nothing can be done about that.
  MEMORY_BASIC_INFORMATION region;
  if (!address || !VirtualQuery(address, &region, sizeof region))
    return;
  if (region.type == MEM_MAPPED)
    UnmapViewOfFile(region.allocation_base);
  else
    VirtualFree(address, 0, MEM_RELEASE);
}

ep_error ep_os_sync_mapping(void *address, size_t size) {
  // It fails with a lock violation while the system is writing the same pages.
  enum { MOST_ATTEMPTS = 100, PAUSE_MILLISECONDS = 10 };
  ep_error error = ep_windows_check(FlushViewOfFile(address, size));
  for (int i = 1; error == EP_BUSY && i < MOST_ATTEMPTS; ++i) {
    Sleep(PAUSE_MILLISECONDS);
    error = ep_windows_check(FlushViewOfFile(address, size));
  }
  return error;
}

void *malloc(size_t size);
EP_WITHOUT_LIBC(malloc, __everprof_no_malloc);

EP_HIDDEN void *__everprof_no_malloc(size_t size) {
  return ep_os_allocate(size);
}

void *ep_os_malloc(size_t size) { return malloc(size); }

void *ep_os_allocate_wiped(size_t size) {
  (void)size;
  return NULL;
}

void ep_os_hand_over(const void *address, size_t size) {
  (void)address, (void)size;
}
