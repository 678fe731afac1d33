/* everprof.h: what everprof offers beyond clang's __llvm_profile_* functions.

   No program needs this header to be profiled. To use it, link the calling
   executable or library with everprof's link flags; it need not be
   instrumented itself.

   Each function acts on every module of the process that has everprof's
   runtime. Any thread may call them, at any time; calls take turns. They may
   also be called from a signal handler. None changes errno. On failure they
   return -1, and one line on standard error (or where EVERPROF_LOG says) gives
   the cause; the same line is not printed twice. Only a call that waits in vain
   for its turn, for 10 seconds, fails without one.  */

#ifndef EVERPROF_H
#define EVERPROF_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Waits until the counts so far are on stable storage, so that they survive a
   loss of power. Surviving a kill needs no call. Returns 0 or -1.  */
int everprof_flush(void);

/* Writes this process's counts since it started, or since the last
   __llvm_profile_reset_counters, to a raw profile at PATH. PATH is not a
   pattern. The file appears whole, in place of any old one, and missing folders
   are made. Recording goes on as before, so a snapshot repeats counts that the
   live profile has: do not merge the two. Returns 0 or -1.  */
int everprof_snapshot(const char *path);

/* What all modules, threads and child processes count between these two calls
   belongs to the test NAME, even if the process is killed before the second. A
   test that begins ends the one before it. Outside `everprof run` they do
   nothing. Both return 0 or -1.

   A host that lacks the link flags gets them from libeverprof-tests.so.  */
int everprof_begin_test(const char *name);
int everprof_end_test(void);

enum everprof_state {
  EVERPROF_RECORDING,  /* Counts go straight to the profile.  */
  EVERPROF_SHARING,    /* They do, but a forked child uses its parent's
                          counters, so a race can lose some.  */
  EVERPROF_DEFERRED,   /* They are written at exit; a kill loses them.  */
  EVERPROF_WAITING,    /* The module defines __llvm_profile_runtime, and no
                          file has been asked for yet.  */
  EVERPROF_DISCARDING, /* After __llvm_profile_dump, or to /dev/null.  */
  EVERPROF_FAILED      /* They are not recorded; a message has said why.  */
};

/* Later releases may add members at the end.  */
struct everprof_module {
  const char *path;    /* The executable or library.  */
  const char *profile; /* The last file it has recorded in, or "".  */
  uint64_t identity;   /* The number that %m starts with.  */
  enum everprof_state state;
};

/* Calls VISIT for each instrumented module, in the order they started. VISIT
   may be null, and may call anything; what it is shown is valid until it
   returns. Returns the number of modules, or -1.  */
int everprof_list_modules(void (*visit)(const struct everprof_module *module,
                                        void *context),
                          void *context);

#ifdef __cplusplus
}
#endif

#endif
