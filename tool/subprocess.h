// Running other programs, never through a shell.

#ifndef EVERPROF_SUBPROCESS_H
#define EVERPROF_SUBPROCESS_H

#include "tool.h"

/// Runs a program from PATH, with its standard output going to the descriptor
/// `output`. Returns whether it has succeeded, and in `errors` what it has
/// written to standard error, or why it did not run.
bool execute(const char *const *argv, int output, char **errors);

/// Like execute, but returns the standard output, or null on failure.
char *capture(const char *const *argv, char **errors);

#endif
