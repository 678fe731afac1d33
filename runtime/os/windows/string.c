// The part of <string.h> that the runtime uses, which kernel32 lacks. In the
// single object these are static, and serve the compiler's own calls too.

#include "../../base/base.h"

#define USED __attribute__((used))

USED void *(memcpy)(void *to, const void *from, size_t size) {
  void *next = to;
  __asm__ volatile("rep movsb"
                   : "+D"(next), "+S"(from), "+c"(size)
                   :
                   : "memory");
  return to;
}

USED void *memmove(void *to, const void *from, size_t size) {
  if ((uintptr_t)to - (uintptr_t)from >= size)
    return (memcpy)(to, from, size);
  while (size--)
    ((uint8_t *)to)[size] = ((const uint8_t *)from)[size];
  return to;
}

USED void *memset(void *to, int byte, size_t size) {
  void *next = to;
  __asm__ volatile("rep stosb" : "+D"(next), "+c"(size) : "a"(byte) : "memory");
  return to;
}

int memcmp(const void *left, const void *right, size_t size) {
  for (const uint8_t *a = left, *b = right; size; --size, ++a, ++b)
    if (*a != *b)
      return *a - *b;
  return 0;
}

size_t strlen(const char *string) {
  size_t length = 0;
  while (string[length])
    ++length;
  return length;
}

int strncmp(const char *left, const char *right, size_t most) {
  for (; most && *left && *left == *right; --most)
    ++left, ++right;
  return most ? (uint8_t)*left - (uint8_t)*right : 0;
}

int strcmp(const char *left, const char *right) {
  return strncmp(left, right, SIZE_MAX);
}

char *strchr(const char *string, int wanted) {
  for (; *string != wanted; ++string)
    if (!*string)
      return NULL;
  return (char *)string;
}

char *strrchr(const char *string, int wanted) {
  for (size_t i = strlen(string) + 1; i--;)
    if (string[i] == wanted)
      return (char *)string + i;
  return NULL;
}
