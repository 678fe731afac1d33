// Gives a library a call site and a memop site.

#include <string.h>

void with_value_sites(void (*callee)(void), char *to, const char *from,
                      size_t size) {
  callee();
  memcpy(to, from, size);
}
