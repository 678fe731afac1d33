// A line is code only if an instruction comes from it, and has that instruction's count.
//
// RUN: for flags in -O0 "-O2 -g"; do rm -rf p; clang++ -w -std=c++20 $flags %cflags %s %link -o a && \
// RUN:   ./a && expect-lines %s a || exit; done
// RUN: everprof report p --json a.json --lcov a.info | not grep derived
// RUN: %python $INPUTS/lines_of_json.py a.json | diff - <(grep ^DA a.info)
//
// With derived lines, they are llvm-cov's own, and the report says so.
//
// RUN: rm -r p && clang++ -w -std=c++20 %cflags-derived %s %link -o a && ./a
// RUN: everprof report p --lcov a.info --markdown a.md --html html | grep '^8 functions have derived counts'
// RUN: grep '^8 functions have' a.md && grep '>8 functions have' html/index.html
// RUN: not expect-lines %s a.info 2>&1 | grep -F 'runs 1:   } else {'

// NOLINTBEGIN
// clang-format off
#define DISABLED(x) do { (void)(x); } while (0)

int total;
int add(int n) { return total += n; } // runs 3

struct Guard {
  ~Guard() { ++total; } // runs 3
  static consteval int kilo(int n) { // no code
    return n * 1000;                 // no code
  }
  int unused() { return 1; } // runs 0
};

static int braces(int k)
{                        // runs 2
  int declared;          // no code
  Guard guard;           // no code
  switch (k) {           // runs 2
  case 0: {              // no code
    add(1);              // runs 1
    break;               // runs 1
  }                      // no code
  case 7:                // no code
  default:               // no code
    goto done;           // runs 1
  }
#if 1                    // no code
  DISABLED(k);           // no code
#endif                   // no code
  if (k == 0) {          // runs 1
    return 1;            // runs 1
  } else if (add(k)) {   // runs 0
    total = 0;           // runs 0
  }
done:                    // no code
  return Guard::kilo(0); // runs 1
}                        // no code

static void after_arms(int k) {
  if (k) {
    add(1);              // runs 1
  } else {               // no code
    add(2);              // runs 0
  }
  if (!k)
    total = 1;           // runs 0
next:                    // no code
  if (Guard guard; !k)   // runs 1
    total = 2;           // runs 0
  if (sizeof k > 100)    // no code
    add(3);              // no code
}

static void loops() {
  for (int i = 0; i < 3; ++i) total += i; // runs 4
  for (int i = 0; i < 2 &&                // runs 3
       total; ++i)                        // runs 2
    continue;                             // runs 2
  for (;;) {                              // no code
    do {                                  // no code
      --total;                            // runs 1
    } while (total > 100);                // runs 1
    break;                                // runs 1
  }
}

static int fail() { throw 1; }

static int operands(int k) {
  int both = k > 5 &&    // runs 2
             total > 0   // runs 0
             && total;   // runs 0
  return k ? both        // runs 2
           : fail();     // runs 1
}

int main() {
  braces(0), braces(1), after_arms(1), loops(), operands(1);
  auto never_called = [&] {
    total = 3;           // runs 0
  };
  try {
    total = add(0) +     // runs 1
            operands(0); // runs 1
    total = 4;           // runs 0
  } catch (int) {        // no code
    return 0;            // runs 1
  }
  return 1;              // runs 0
}
// NOLINTEND
