// Statements in a macro's arguments have their own lines. Before LLVM 22, only the text
// says which.
//
// RUN: for flags in -O0 "-O2 -g"; do rm -rf p; clang++ -w $flags %cflags %s %link -o a && \
// RUN:   ./a && expect-lines %s a || exit; done
// RUN: everprof report p --lcov - | FileCheck %s

// NOLINTBEGIN
// clang-format off
#include <cstdlib>

#define FOR_TYPE(is_int, ...) \
  if (is_int) { using T = int; __VA_ARGS__(); } else { using T = float; __VA_ARGS__(); }
#define LOCKED(...) do { ++total; __VA_ARGS__ } while (0)
#define REQUIRE(x) do { if (!(x)) abort(); } while (0)
#define KEEP(f) auto kept = f

int total;
void leave() { exit(0); }

int main(int count, char **) {
  FOR_TYPE(count, [&] {
    T value = count;              // runs 1
    for (int i = 0; i < 3; ++i) { // runs 4
      if (i == 1)                 // runs 3
        // CHECK: BRDA:[[@LINE-1]],0,0,1
        continue;                 // runs 1
      total += i > 5 ? 1 : 2;     // runs 2
    }                             // no code
    switch (count) {              // runs 1
    case 2:                       // no code
      total = 0;                  // runs 0
      break;                      // runs 0
    default:
      ++total;                    // runs 1
    }
  });
  LOCKED(
    if (count > 5) {              // runs 1
      // CHECK: BRDA:[[@LINE-1]],0,0,0
      total = 0;                  // runs 0
    } else {
      ++total;                    // runs 1
    }
  );
  KEEP([&] {
    ++total;                      // runs 0
  });
  FOR_TYPE(!count, [&] {
    REQUIRE(total);               // runs 1
    if (total < 0)                // runs 1
      return;                     // runs 0
    leave();                      // runs 1
    ++total;                      // runs 0
  });
}
// NOLINTEND
