// Exceptions, and the cleanups that several ways out of a scope share.
//
// RUN: for flags in -O0 "-O2 -g"; do rm -rf p; clang++ $flags %cflags %s %link -o a && \
// RUN:   ./a && expect-lines %s a || exit; done

static int total;

static void check(bool ok) {
  if (!ok)
    throw 1;
}

struct Guard {
  bool ok = true;
  ~Guard() noexcept(false) { check(ok); }
};

static void scopes(int i) {
  {
    Guard guard;
    if (i == 0)        // runs 4
      return;          // runs 1
    check(i != 1);     // runs 3
    guard.ok = i != 2; // runs 2
  } // no code
  ++total; // runs 1
}

static int pick(int i = total > 100 ? total : -total) { return i; }

// Clang counts the default argument's ?: as a call of this function.
static void uses_default() { // runs 1
  total = 101;
  pick();
}

int main() { // NOLINT(bugprone-exception-escape)
  for (int i = 0; i < 4; ++i) {
    try {
      scopes(i); // runs 4
      ++total;   // runs 2
    } catch (int) {
      --total; // runs 2
    }
  }
  auto lambda = [](bool ok) {
    check(ok); // runs 2
    ++total;   // runs 1
  };
  lambda(true); // runs 1
  try {
    lambda(false);
  } catch (...) {
    uses_default();
  }
}
