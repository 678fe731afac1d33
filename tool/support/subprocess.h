// Running other programs, never through a shell. None outlives this process,
// however that ends.

#ifndef EVERPROF_SUPPORT_SUBPROCESS_H
#define EVERPROF_SUPPORT_SUBPROCESS_H

#include "basics.h"

#include <sys/types.h>

/// Like fork, but it fails on an error, and the child is killed when its parent
/// ends.
pid_t fork_helper(void);

/// Runs a program from PATH, with these descriptors as its standard input and
/// output. Returns whether it has succeeded, and in `errors` what it has
/// written to standard error, or why it did not run.
bool execute(const char *const *argv, int input, int output, char **errors);

/// Like execute, but returns the standard output, or null on failure.
char *capture(const char *const *argv, char **errors);

/// A file in memory. Unlike a pipe, it needs no one at the other end while a
/// program runs.
int open_buffer(void);
/// Returns what it holds.
char *close_buffer(int fd);

pid_t fork_or_fail(void);

/// For the programs that this one runs.
void set_variable(const char *name, const char *value);

#endif
