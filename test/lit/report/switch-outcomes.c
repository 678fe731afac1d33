// The outcomes of a switch without a default are the same for every LLVM, so
// that a report can unite them.
//
// REQUIRES: llvm-19-or-later
//
// RUN: clang %cflags %s %link && everprof run --lcov a.info -- ./a.out
// RUN: test "$(grep ^BRDA:10, a.info | cut -d, -f4 | xargs)" = '2 0 1 1 1 1'

static int name(int c) {
  switch (c) { // NOLINT(*missing-default-case): that is the point.
  case 0:
    return 1;
  case 1:
    return 2;
  }
  return 0;
}

int main(void) { return name(0) + name(1) - 3; }
