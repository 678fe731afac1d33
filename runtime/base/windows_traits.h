// What the core must know of Windows when it is compiled. linux_traits.h
// explains each name. Include base.h, not this.

#ifndef EVERPROF_WINDOWS_TRAITS_H
#define EVERPROF_WINDOWS_TRAITS_H

// In place of <string.h>, from os/windows/string.c.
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

// A named section would take room in the file.
#define EP_BULKY

#define EP_ANY_COPY __attribute__((selectany))

#define EP_LIMIT_HINT(command) ""

enum {
  EP_OS_CAN_REMAP = false,
  // Containers and network shares can drop what was not flushed.
  EP_OS_WRITES_BACK = false,
};

typedef uint32_t ep_relative;

static inline bool ep_is_separator(char c) { return c == '/' || c == '\\'; }

static inline bool ep_is_null_device(const char *path) {
  return ((path[0] | ' ') == 'n' && (path[1] | ' ') == 'u' &&
          (path[2] | ' ') == 'l' && !path[3]) ||
         !strcmp(path, "/dev/null");
}

static inline bool ep_is_absolute(const char *path) {
  return ep_is_separator(path[0]) || (path[0] && path[1] == ':') ||
         ep_is_null_device(path);
}

static inline uint32_t ep_os_thread_word(intptr_t offset) {
  return *(uint32_t __seg_gs *)offset;
}

#endif
