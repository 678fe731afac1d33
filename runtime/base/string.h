// The part of <string.h> that the runtime uses. It has its own, in string.c:
// kernel32 has none, and a program may have replaced or instrumented libc's.
// In the single object they are static, and serve the compiler's own calls too.
// Include base.h, not this.

#ifndef EVERPROF_STRING_H
#define EVERPROF_STRING_H

#if defined(EP_SINGLE_OBJECT) || defined(_WIN32)
#define EP_HAS_OWN_STRINGS

EP_PRIVATE void *memcpy(void *to, const void *from, size_t size);
EP_PRIVATE void *memmove(void *to, const void *from, size_t size);
EP_PRIVATE void *memset(void *to, int byte, size_t size);
EP_PRIVATE int memcmp(const void *left, const void *right, size_t size);
EP_PRIVATE size_t strlen(const char *string);
EP_PRIVATE int strncmp(const char *left, const char *right, size_t most);
EP_PRIVATE int strcmp(const char *left, const char *right);
EP_PRIVATE char *strchr(const char *string, int wanted);
EP_PRIVATE char *strrchr(const char *string, int wanted);
// Most copies are of a few bytes, and should be single instructions.
#define memcpy(...) __builtin_memcpy(__VA_ARGS__)

#else
#include <string.h>
#endif

#endif
