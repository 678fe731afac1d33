#include "base.h"

#ifdef EP_HAS_OWN_STRINGS

#define USED __attribute__((used))

/// Keeps the compiler from turning a loop into a call of the function itself.
#define KEEP_LOOP() __asm__ volatile("")

USED void *(memcpy)(void *to, const void *from, size_t size) {
#ifdef __x86_64__
  void *next = to;
  __asm__ volatile("rep movsb"
                   : "+D"(next), "+S"(from), "+c"(size)
                   :
                   : "memory");
#else
  size_t done = 0;
  for (; done + 8 <= size; done += 8) {
    ep_store64((uint8_t *)to + done, ep_load64((const uint8_t *)from + done));
    KEEP_LOOP();
  }
  for (; done < size; ++done) {
    ((uint8_t *)to)[done] = ((const uint8_t *)from)[done];
    KEEP_LOOP();
  }
#endif
  return to;
}

USED void *memmove(void *to, const void *from, size_t size) {
  if ((uintptr_t)to - (uintptr_t)from >= size)
    return (memcpy)(to, from, size);
  while (size--) {
    ((uint8_t *)to)[size] = ((const uint8_t *)from)[size];
    KEEP_LOOP();
  }
  return to;
}

USED void *memset(void *to, int byte, size_t size) {
#ifdef __x86_64__
  void *next = to;
  __asm__ volatile("rep stosb" : "+D"(next), "+c"(size) : "a"(byte) : "memory");
#else
  while (size--) {
    ((uint8_t *)to)[size] = (uint8_t)byte;
    KEEP_LOOP();
  }
#endif
  return to;
}

int memcmp(const void *left, const void *right, size_t size) {
  const uint8_t *a = left, *b = right;
  for (; size >= 8 && ep_load64(a) == ep_load64(b); size -= 8)
    a += 8, b += 8;
  for (; size; --size, ++a, ++b)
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

#endif
