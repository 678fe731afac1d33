#include "checksum.h"

unsigned checksum(const char *text) {
  if (!text)
    return 0;
  unsigned sum = 1;
  while (*text)
    sum = mix(sum, *text++);
  return sum;
}
