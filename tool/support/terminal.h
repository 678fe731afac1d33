// Text for people. A path may hold any bytes, and must not steer a terminal.

#ifndef EVERPROF_SUPPORT_TERMINAL_H
#define EVERPROF_SUPPORT_TERMINAL_H

#include "basics.h"

#include <stdint.h>

/// Turns control characters into question marks.
void make_printable(char *text);
/// Prints one line, with no control characters in it.
PRINTF(1) void say(const char *format, ...);
/// Set this when standard output is taken by a file.
extern bool says_on_stderr;

static inline const char *plural(uint64_t count) {
  return count == 1 ? "" : "s";
}

/// Shows "what 3/10" on standard error, if that is a terminal, until other
/// output or end_progress clears it.
void show_progress(const char *what, size_t done, size_t total);
void end_progress(void);

/// Returns `status`, or fails if standard output could not be written.
int finish_output(int status);

/// From now on, a reader that has gone ends this process only in finish_output,
/// and only if its status would be 0. So files are still written.
void put_off_broken_pipe(void);
bool is_pipe_broken(void);

#endif
