// Text for people. A path may hold any bytes, and must not steer a terminal.

#ifndef EVERPROF_OUTPUT_H
#define EVERPROF_OUTPUT_H

#include "tool.h"

#include <stdint.h>

/// Whether the value of --format asks for JSON; fails on an unknown one.
bool wants_json(const char *value);
/// The same, for a command that has no other option.
bool read_format_option(int argc, char **argv, const char *usage);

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

#endif
