// The functions that one use of a macro defines are separate.
//
// RUN: for flags in '%cflags' '%cflags-hit'; do clang $flags %s %link && \
// RUN:   silent everprof run -- ./a.out | grep ' 3/5 .* [0-9]/[0-9] *TOTAL' || exit; done

#include <stddef.h>

#define PAIR(name, none)                                                       \
  int name##_start(const int *p) { return p == (none) ? 0 : 1; }               \
  int name##_stop(const int *p) { return p == NULL ? 0 : 2; }

PAIR(timer, 0)
PAIR(clock, NULL)

int main(void) { return timer_start(NULL) + clock_stop(NULL); }
