#include "terminal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

void make_printable(char *text) {
  for (; *text; ++text)
    if ((unsigned char)*text < ' ' || *text == '\x7f')
      *text = '?';
}

bool says_on_stderr;

void say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *line = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  make_printable(line);
  end_progress();
  fprintf(says_on_stderr ? stderr : stdout, "%s\n", line);
  free(line);
}

#define CLEAR_LINE "\r\033[K"

static const char *progress_shown;

void show_progress(const char *what, size_t done, size_t total) {
  enum { NANOSECONDS_A_FRAME = 100000000 };
  static long frame;
  struct timespec now = {0};
  clock_gettime(CLOCK_MONOTONIC, &now);
  long next = now.tv_sec * 10 + now.tv_nsec / NANOSECONDS_A_FRAME;
  if ((what == progress_shown && next == frame) || !isatty(STDERR_FILENO))
    return;
  frame = next;
  progress_shown = what;
  fprintf(stderr, total ? CLEAR_LINE "%s %zu/%zu" : CLEAR_LINE "%s", what, done,
          total);
}

void end_progress(void) {
  if (progress_shown)
    fputs(CLEAR_LINE, stderr);
  progress_shown = NULL;
}

int finish_output(int status) {
  end_progress();
  if (fflush(stdout) || ferror(stdout))
    fail("cannot write to standard output");
  return status;
}
