// Where C libraries differ. One runtime serves glibc from 2.17 on and musl,
// linked statically or not, so it finds out which it has as it runs.
//
// What some of them lack is referred to weakly. Such a reference takes nothing
// out of an archive: a static program has the function only if it needs it.

#ifndef EVERPROF_OS_LINUX_LIBC_H
#define EVERPROF_OS_LINUX_LIBC_H

#include "../../base/base.h"

#include <pthread.h>
#include <sys/auxv.h>

// Before 2.34, glibc has these in libpthread, which a program may do without.
#pragma weak pthread_atfork
#pragma weak pthread_getcpuclockid
#pragma weak pthread_setcancelstate

// Only glibc has these. The first is what its pthread_atfork calls.
extern int __register_atfork(void (*before)(void), void (*in_parent)(void),
                             void (*in_child)(void), void *owner) EP_WEAK;
extern const char *gnu_get_libc_version(void) EP_WEAK;
extern void *__libc_stack_end EP_WEAK;
extern char __libc_single_threaded EP_WEAK; // Since 2.32.

// getauxval and environ, by names that a program may not define. musl's shared
// library does not export the first.
extern unsigned long __getauxval(unsigned long type) EP_WEAK;
extern char **__environ;
extern char *__progname_full EP_WEAK; // program_invocation_name

static inline bool ep_linux_has_glibc(void) {
  // A static program that never forks has only the second.
  return __register_atfork || &__libc_stack_end;
}

static inline unsigned long ep_linux_auxval(unsigned long type) {
  return __getauxval ? __getauxval(type) : getauxval(type);
}

#endif
