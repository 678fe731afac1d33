// Calls the load and unload hooks, and tells dlclose from exit.
//
// The loader runs the same destructor for both. After dlclose the module's
// mappings must go, or they would leak; at exit they must stay, since other
// threads and later destructors still count. When in doubt, they stay.
//
// exit runs its handlers from the newest to the oldest, and the oldest one,
// which libc registers just before main's constructors, runs the destructors.
// So if a handler that was registered after that point has run, the process is
// exiting. A module loaded before that point cannot tell, but it is seldom one
// that can be unloaded.
//
// One thread may load a module when another's exit has already come to the
// oldest handler. Such a module goes by the loader's lock, which dlclose holds
// around destructors, and exit does not.
//
// All this is for glibc. musl never unloads a module.

#include "linux.h"
#include "valgrind.h"

#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>

extern int __cxa_atexit(void (*handler)(void *), void *argument, void *owner);
extern void __cxa_finalize(void *owner);

static enum {
  PERMANENT,       ///< Loaded at start-up, or the process is exiting.
  UNLOADABLE,      ///< Its exit handler is registered and has not run.
  OTHER_NAMESPACE, ///< Loaded by dlmopen, with a libc that never sees exit.
} lifetime;

/// Whether the executable's entry point has called libc, in which case the
/// return address of that call is near the base of the first stack.
static bool entry_point_has_run(void) {
  enum { ENTRY_CODE_BYTES = 128, FIRST_FRAME_WORDS = 32, ADDRESS_BITS = 48 };
  if (!&__libc_stack_end)
    return false;
  uintptr_t entry = ep_linux_auxval(AT_ENTRY);
  const volatile uintptr_t *base = __libc_stack_end;
  uintptr_t words[FIRST_FRAME_WORDS];
  for (int i = 0; i < FIRST_FRAME_WORDS; ++i)
    words[i] = base[-1 - i];
  ep_tell_valgrind(EP_MAKE_DEFINED, (uintptr_t)words, sizeof words);
  for (int i = 0; i < FIRST_FRAME_WORDS; ++i) {
    // The upper bits may hold a pointer authentication code.
    uintptr_t word = words[i] & ((UINT64_C(1) << ADDRESS_BITS) - 1);
    if (word > entry && word < entry + ENTRY_CODE_BYTES)
      return true;
  }
  return false;
}

static int classify(struct dl_phdr_info *first, size_t size, void *data) {
  (void)size, (void)data;
  if (first->dlpi_name && *first->dlpi_name)
    return OTHER_NAMESPACE;
  // An executable's own handler, too, runs before its destructors.
  return entry_point_has_run() ? UNLOADABLE : -1;
}

static int classify_library(struct dl_phdr_info *first, size_t size,
                            void *data) {
  bool is_executable = (!first->dlpi_name || !*first->dlpi_name) &&
                       ep_linux_contains(first, &lifetime);
  return is_executable ? -1 : classify(first, size, data);
}

bool ep_linux_is_from_dlopen(void) {
  return dl_iterate_phdr(classify_library, NULL) > 0;
}

size_t ep_linux_count_threads(void) {
  struct stat threads; // It has a link for each thread, and two more.
  return EP_SYSCALL(SYS_newfstatat, AT_FDCWD, "/proc/self/task", &threads) ||
                 threads.st_nlink < 2
             ? 0
             : threads.st_nlink - 2;
}

static void notice_exit(void *unused) {
  (void)unused;
  lifetime = PERMANENT;
}

static void construct(void) {
  int saved = errno;
  int kind = ep_linux_has_glibc() ? dl_iterate_phdr(classify, NULL) : PERMANENT;
  // The handler has an owner of its own, so that the C++ destructors of the
  // module do not take it with them.
  if (kind == OTHER_NAMESPACE)
    lifetime = OTHER_NAMESPACE;
  else if (kind == UNLOADABLE && !__cxa_atexit(notice_exit, NULL, &lifetime))
    lifetime = UNLOADABLE;
  errno = saved;
  ep_hooks.load();
}

static bool is_being_unmapped(void) {
  if (lifetime == PERMANENT)
    return false;
  return (lifetime == UNLOADABLE &&
          (!ep_os_has_threads() || ep_linux_may_hold_loader_lock())) ||
         ep_linux_count_threads() == 1;
}

static void destruct(void) {
  int saved = errno;
  bool unmapped = is_being_unmapped();
  if (lifetime == UNLOADABLE)
    __cxa_finalize(&lifetime);
  errno = saved;
  ep_hooks.unload(unmapped);
}

// Priority 0 is the first to be constructed and the last to be destructed.
__attribute__((used, section(".init_array.00000"))) static void (*constructor)(
    void) = construct;
__attribute__((used, section(".fini_array.00000"))) static void (*destructor)(
    void) = destruct;
