#include "terminal.h"

#include <signal.h>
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

static void mask_broken_pipe(int how) {
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, SIGPIPE);
  sigprocmask(how, &one, NULL);
}

bool is_pipe_broken(void) {
  sigset_t pending;
  return !sigpending(&pending) && sigismember(&pending, SIGPIPE);
}

void put_off_broken_pipe(void) { mask_broken_pipe(SIG_BLOCK); }

int finish_output(int status) {
  end_progress();
  bool has_failed = fflush(stdout) || ferror(stdout);
  if (!status)
    mask_broken_pipe(SIG_UNBLOCK);
  if (has_failed && !is_pipe_broken())
    fail("cannot write to standard output");
  return status;
}
