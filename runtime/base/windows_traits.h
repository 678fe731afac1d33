// What the core must know of Windows when it is compiled. linux_traits.h
// explains each name. Include base.h, not this.

#ifndef EVERPROF_WINDOWS_TRAITS_H
#define EVERPROF_WINDOWS_TRAITS_H

// A named section would take room in the file.
#define EP_BULKY
#define EP_BULKY_AT_END

#define EP_ANY_COPY __attribute__((selectany))

#define EP_LIMIT_HINT(command) ""

enum {
  EP_OS_CAN_REMAP = false,
  // Containers and network shares can drop what was not flushed.
  EP_OS_WRITES_BACK = false,
  EP_OS_HAS_HOLES = false,
  EP_OS_PADS_SECTIONS = true,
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
