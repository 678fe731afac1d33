// A #line between functions, as in an amalgamation, does no harm.
//
// RUN: clang %cflags %s %link -o a && ./a && expect-lines %s a
// RUN: everprof doctor a | grep '2 functions measured, 0 derived'

#include <stdlib.h>

static int total;

#line 1 "first.c"
static void leave(void) {
  if (total)
    exit(0); // runs 1
}

#line 500 "second.c"
int main(void) {
  leave(); // runs 1
  ++total; // runs 1
  leave(); // runs 1
  ++total; // runs 0
}
