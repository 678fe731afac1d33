// The optimiser would make one memset of the loop, ahead of its counters.
//
// RUN: for flags in '%cflags' '%cflags-bias' '%cflags-hit'; do \
// RUN:   for atomic in '' -fprofile-update=atomic; do rm -rf p && \
// RUN:     clang -O2 $flags $atomic %s %link -o main && ends-with 139 0 ./main && \
// RUN:     everprof report p --lcov - | grep '^DA:13,[1-9]' || exit; done; done

#include <stdlib.h>

__attribute__((noinline)) void fill(char *restrict bytes, long count) {
  // The report must show the store as run.
  for (long i = 0; i < count; ++i)
    bytes[i] = 1;
}

int main(int argc, char **argv) {
  char *volatile bytes = malloc(16);
  fill(bytes, (long)argc << 40);
  free(bytes);
  return !argv;
}
