#include "list.h"

void *ep_make_room(void *items, size_t count, size_t *capacity, size_t size) {
  if (count < *capacity)
    return items;
  *capacity = count ? 2 * count : 4;
  return ep_check_memory(realloc(items, *capacity * size));
}
