// Two decisions in a macro's argument have the same place. Each keeps its own conditions.
//
// REQUIRES: llvm-19-or-later
//
// RUN: clang %cflags -fcoverage-mcdc %s %link -o a && ./a
// RUN: silent everprof report p | grep " 2/5 *TOTAL"

#define BLOCK(...) __VA_ARGS__

static int count_true(int a, int b, int c) {
  int total = 0;
  BLOCK(if (a && b)++ total; if (c || a || b)++ total;)
  return total;
}

int main(void) {
  return count_true(1, 1, 1) + count_true(1, 0, 1) + count_true(0, 1, 1) != 4;
}
