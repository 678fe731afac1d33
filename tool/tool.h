// What the subcommands of `everprof` share. The process is short-lived, so
// strings and lists are not freed unless there is one for each of many files.

#ifndef EVERPROF_TOOL_H
#define EVERPROF_TOOL_H

#include <getopt.h>
#include <stdbool.h>
#include <stddef.h>

#define PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { EXIT_FINDINGS = 1, EXIT_USAGE = 2 };

static inline int worse(int a, int b) { return a > b ? a : b; }

/// Each takes its own name as argv[0], and returns the exit status.
int bolt_check_command(int argc, char **argv);
int check_command(int argc, char **argv);
int doctor_command(int argc, char **argv);
int flags_command(int argc, char **argv);
int repair_command(int argc, char **argv);
int report_command(int argc, char **argv);
int run_command(int argc, char **argv);
int status_command(int argc, char **argv);
int which_command(int argc, char **argv);

/// EXIT_USAGE, unless a more important status has come first.
extern int failure_status;

/// Both print "everprof: " and one line. `fail` then exits with failure_status.
PRINTF(1) void warn(const char *format, ...);
_Noreturn PRINTF(1) void fail(const char *format, ...);

/// Returns its argument, or fails if that is null.
void *check_memory(void *memory);
/// Zeros.
void *allocate(size_t size);
PRINTF(1) char *format(const char *format, ...);

/// An array that grows. It starts as zeros.
#define LIST(type)                                                             \
  struct {                                                                     \
    type *items;                                                               \
    size_t count;                                                              \
  }
#define APPEND(list, ...)                                                      \
  ((list).items = make_room((list).items, (list).count,                        \
                            sizeof(__typeof__(*(list).items))),                \
   (list).items[(list).count++] = (__VA_ARGS__))
void *make_room(void *items, size_t count, size_t size);

/// Like qsort, for items that are often in order already.
#define SORT_IF_NEEDED(list, compare)                                          \
  sort_if_needed((list).items, (list).count, sizeof *(list).items, compare)
void sort_if_needed(void *items, size_t count, size_t size,
                    int (*compare)(const void *, const void *));

typedef LIST(const char *) strings;

bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
bool has_string(strings list, const char *string);

#define SHELL_SPECIALS " \t!\"#$&'()*;<>?[\\]^`{|}"

/// Puts a backslash before each of the `specials` in `word`.
const char *escape(const char *word, const char *specials);

/// A flag as a shell or Bazel will read it back. Fails for a line break.
const char *shell_word(const char *word);

/// The index of `value` in `choices`, which ends in a null; or else fails.
int choose(const char *option, const char *value, const char *const *choices);

/// Like getopt_long, but returns 0 at the end, and itself deals with mistakes
/// and with --help, which `options` must list as 'h'.
int next_option(int argc, char **argv, const char *letters,
                const struct option *options, const char *usage);

#endif
