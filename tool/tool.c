#include "tool.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("everprof: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  exit(EXIT_USAGE);
}

char *format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *string;
  int length = vasprintf(&string, format, arguments);
  va_end(arguments);
  if (length < 0)
    fail("out of memory");
  return string;
}

const char *escape(const char *word, const char *specials) {
  char *escaped = format("%s%s", word, word), *next = escaped;
  for (; *word; ++word) {
    if (strchr(specials, *word))
      *next++ = '\\';
    *next++ = *word;
  }
  *next = '\0';
  return escaped;
}

int choose(const char *option, const char *value, const char *const *choices) {
  const char *list = "";
  for (int i = 0; choices[i]; ++i) {
    if (!strcmp(value, choices[i]))
      return i;
    list = format("%s%s%s", list,
                  !i               ? ""
                  : choices[i + 1] ? ", "
                                   : " or ",
                  choices[i]);
  }
  fail("%s cannot be '%s'; choose %s", option, value, list);
}

char *capture(char *const argv[]) {
  int ends[2];
  posix_spawn_file_actions_t actions;
  if (pipe2(ends, O_CLOEXEC) || posix_spawn_file_actions_init(&actions) ||
      posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO))
    fail("cannot run %s: out of memory or file descriptors", argv[0]);
  pid_t child;
  int error = posix_spawnp(&child, argv[0], &actions, NULL, argv, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  char output[4096];
  size_t length = 0;
  for (ssize_t count;
       (count = read(ends[0], output + length, sizeof output - length)) > 0;)
    length += (size_t)count;
  close(ends[0]);
  int status;
  if (error || waitpid(child, &status, 0) != child || status)
    return NULL;
  return format("%.*s", (int)length, output);
}
