// If nothing in a try can throw, clang leaves out the counter of what follows
// it. Its counts from there on are wrong, and must mislead us neither after the
// try nor before it.
//
// RUN: for flags in -O0 "-O2 -g"; do rm -rf p; clang++ $flags %cflags %s %link -o a && \
// RUN:   ./a && expect-lines %s a || exit; done

// NOLINTBEGIN(bugprone-empty-catch)
static int total;

static void check(bool ok) {
  if (!ok)
    throw 1;
}

static int alone() {
  try {
    ++total; // runs 1
  } catch (...) {
    --total; // no code
  }
  for (int i = 0; i < 2; ++i) // runs 3
    ++total;                  // runs 2
  return 0;                   // runs 1
}

static void after_call(int i) {
  check(i != 0); // runs 4
  try {
    ++total; // runs 3
  } catch (...) {
  }
  if (i == 1) // runs 3
    ++total;  // runs 1
}

// What follows the if has the count of its first arm, by clang's reckoning.
static void in_one_arm(int i) {
  if (i < 2) {
    if (i == 0)
      return;
    ++total; // runs 1
  } else {
    try {
      ++total; // runs 2
    } catch (...) {
    }
  }
  ++total; // runs 3
}

#define BUMP(i)                                                                \
  do {                                                                         \
    if ((i) > 0)                                                               \
      ++total;                                                                 \
  } while (0)

#define ONCE()                                                                 \
  do {                                                                         \
    ++total;                                                                   \
  } while (0)

static void before_macro(int i) {
  try {
    ++total;
  } catch (...) {
  }
  BUMP(i); // runs 4
}

// No branch follows this try, nor any code outside the macro.
static void before_last_macro(int i) {
  if (i < 2) {
    if (i == 0)
      return;
  } else {
    try {
      ++total;
    } catch (...) {
    }
  }
  ONCE(); // runs 3
}

int main() { // NOLINT(bugprone-exception-escape)
  for (int i = 0; i < 4; ++i) {
    in_one_arm(i);
    before_macro(i);
    before_last_macro(i);
    try {
      after_call(i);
    } catch (int) {
      --total;
    }
  }
  return alone();
}
// NOLINTEND(bugprone-empty-catch)
