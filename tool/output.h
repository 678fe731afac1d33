// Text for people and JSON for programs. A path may hold any bytes, and must
// neither steer a terminal nor break a string.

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

static inline const char *plural(uint64_t count) {
  return count == 1 ? "" : "s";
}

// These write one JSON value after another, with the commas between them. The
// key is null in an array, and for the outermost value.
void json_open(const char *key, char bracket);
void json_close(char bracket);
void json_string(const char *key, const char *value); ///< It may be null.
void json_number(const char *key, uint64_t value);
void json_optional_number(const char *key, uint64_t value); ///< 0 is null.
void json_strings(const char *key, strings values);
void json_bool(const char *key, bool value);

/// Shows "what 3/10" on standard error, if that is a terminal, until other
/// output or end_progress clears it.
void show_progress(const char *what, size_t done, size_t total);
void end_progress(void);

/// Returns `status`, or fails if standard output could not be written.
int finish_output(int status);

#endif
