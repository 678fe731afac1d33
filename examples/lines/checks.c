// Three tests in one process, of which the last hangs.

#include <everprof.h>

#include <unistd.h>

static int fetch(int size) {
  if (size < 0)
    pause();
  return size;
}

static int fetch_twice(int size) {
  int first = fetch(size);
  return first + fetch(size - 1);
}

int main(void) {
  everprof_begin_test("once");
  fetch(1);
  everprof_begin_test("twice");
  fetch_twice(1);
  everprof_begin_test("twice-empty");
  alarm(1); // As a time limit would.
  fetch_twice(0);
  return everprof_end_test();
}
