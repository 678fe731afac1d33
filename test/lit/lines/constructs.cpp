// Constructs whose regions say little of their code.
//
// RUN: for flags in -O0 "-O2 -g"; do rm -rf p; \
// RUN:   clang++ -w -Xclang -fopenmp $flags %cflags %s %link -l:libomp.so.5 -o a && \
// RUN:   exits-with 139 ./a && expect-lines %s a || exit; done
// RUN: everprof doctor a | grep 'measured, 0 derived'
// RUN: everprof report p --lcov - | FileCheck %s

// NOLINTBEGIN
// clang-format off
#include <cstring>

int total;
int check(int k) {
  return k > 0 ? k        // runs 6
               : throw 1; // runs 2
}

void tries(int k) try {   // runs 2
  check(k);               // runs 2
  ++total;                // runs 1
} catch (int) {
  --total;                // runs 1
}

struct Pair {
  int first, second;
  explicit Pair(int k)
      : first(check(k)),  // runs 2
        second(check(1))  // runs 1
  {
    ++total;              // runs 1
  }
};

template <class T> int outer(T k) {
  struct Local {
    int used() { return check(1); } // runs 1
  };
  return Local().used() + k;        // runs 1
}

void in_parallel() {
#pragma omp parallel for collapse(2) num_threads(1)
  for (int i = 0; i < 4; i++) {
    // These loops have no branch of their own in the code.
    // CHECK-NOT: BRDA:[[@LINE+1]],
    for (int j = 0; j < 3; j++) {
      ++total;            // runs 12
    }
  }
}

char *volatile nowhere;

int main(int count, char **words) {
  tries(1), tries(0), outer(0), in_parallel();
  try {
    Pair good(1), bad(0);
  } catch (int) {
  }
  memcpy(nowhere, words[0], count + 7); // runs 1
  ++total;                              // runs 0
}
// NOLINTEND
