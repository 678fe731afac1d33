// System calls, made directly. libc's functions will not do: the program may
// have wrapped, replaced or instrumented any of them. These also leave errno
// alone, and no thread can be cancelled in one.

#ifndef EVERPROF_SYSCALL_H
#define EVERPROF_SYSCALL_H

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

/// Takes a number such as SYS_close, and up to six integers or pointers.
/// Returns the result, or an error number negated.
#define EP_SYSCALL_ONCE(...)                                                   \
  EP_SYSCALL_(ep_syscall, __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
/// The same, repeated for as long as a signal interrupts it.
#define EP_SYSCALL(...)                                                        \
  EP_SYSCALL_(ep_syscall_again, __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define EP_SYSCALL_(function, number, a, b, c, d, e, f, ...)                   \
  function(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e),      \
           (long)(f))

static inline long ep_syscall(long number, long a, long b, long c, long d,
                              long e, long f) {
#if defined(__clang_analyzer__) ||                                             \
    !(defined(__x86_64__) || defined(__aarch64__))
  long result = syscall(number, a, b, c, d, e, f);
  return result == -1 ? -errno : result;
#elif defined(__x86_64__)
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = e,
                    r9 __asm__("r9") = f;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
#else
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = a,
                   x1 __asm__("x1") = b;
  register long x2 __asm__("x2") = c, x3 __asm__("x3") = d,
                   x4 __asm__("x4") = e;
  register long x5 __asm__("x5") = f;
  __asm__ volatile("svc 0"
                   : "+r"(x0)
                   : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                   : "memory");
  return x0;
#endif
}

static inline long ep_syscall_again(long number, long a, long b, long c, long d,
                                    long e, long f) {
  long result;
  do
    result = ep_syscall(number, a, b, c, d, e, f);
  while (result == -EINTR);
  return result;
}

#endif
