// The one function of os.h that is the same on every system.

#include "os.h"

ep_error ep_os_write_zeros(const struct ep_file *file, uint64_t from,
                           uint64_t to) {
  // Never written, so it takes no memory.
  EP_BULKY static uint8_t zeros[1 << 16];
  for (; from < to; from += sizeof zeros)
    EP_TRY(ep_os_write(file, from, zeros, ep_min(sizeof zeros, to - from)));
  return EP_OK;
}
