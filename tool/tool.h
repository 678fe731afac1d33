// What the subcommands of `everprof` share.

#ifndef EVERPROF_TOOL_H
#define EVERPROF_TOOL_H

#include <stdbool.h>
#include <stddef.h>

enum { EXIT_USAGE = 2 };

/// Each takes its own name as argv[0], and returns the exit status.
int flags_command(int argc, char **argv);

/// Prints "everprof: " and the message, and exits with EXIT_USAGE.
_Noreturn __attribute__((format(printf, 1, 2))) void fail(const char *format,
                                                          ...);

/// A new string. The process is short-lived, and frees none of them.
__attribute__((format(printf, 1, 2))) char *format(const char *format, ...);

#define SHELL_SPECIALS " \t!\"#$&'()*;<>?[\\]^`{|}"

/// Puts a backslash before each of the `specials` in `word`.
const char *escape(const char *word, const char *specials);

/// The index of `value` in `choices`, which ends in a null; or else fails.
int choose(const char *option, const char *value, const char *const *choices);

/// Runs a program from PATH, and returns the start of its standard output, or
/// null if it does not succeed.
char *capture(char *const argv[]);

#endif
