// What the core must know of Linux when it is compiled. Each back end
// has such a header, with the same names. Include base.h, not this.

#ifndef EVERPROF_LINUX_TRAITS_H
#define EVERPROF_LINUX_TRAITS_H

/// Keeps a big, seldom used variable from between the small ones, so that
/// loading a module touches few pages.
#define EP_BULKY __attribute__((section(".bss.everprof.bulky")))

/// Puts a big variable whose start is much used right after the small ones.
#define EP_BULKY_AT_END __attribute__((section(".bss.everprof")))
// Sections are laid out in the order in which they are first named.
__asm__(".pushsection .bss.everprof, \"aw\", %nobits; .popsection");

/// Marks a variable that instrumented objects define too.
#define EP_ANY_COPY __attribute__((weak))

/// How a message says where to raise a limit.
#define EP_LIMIT_HINT(command) " (" command ")"

enum {
  /// A mapping can replace another while threads are using it.
  EP_OS_CAN_REMAP = true,
  /// Writes to a mapping reach the file even if no one flushes them.
  EP_OS_WRITES_BACK = true,
  /// A file takes no room for zeros that were never written.
  EP_OS_HAS_HOLES = true,
  /// Some linker can leave room to grow between the pieces of a section.
  EP_OS_PADS_SECTIONS = false,
};

/// How wide the compiler makes a record's relative pointers.
typedef uint64_t ep_relative;

static inline bool ep_is_separator(char c) { return c == '/'; }

/// Whether the path is to be used without a folder before it.
static inline bool ep_is_absolute(const char *path) { return *path == '/'; }

/// Reads the calling thread's own structure; see ep_os_find_thread_id.
static inline uint32_t ep_os_thread_word(intptr_t offset) {
  return *(uint32_t *)((char *)__builtin_thread_pointer() + offset);
}

#endif
