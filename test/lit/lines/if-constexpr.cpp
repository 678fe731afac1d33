// From LLVM 18 on, clang overlooks a jump out of the arm of an `if constexpr`.
// What follows the arm has its true count all the same.

// RUN: clang++ -std=c++17 %cflags %s %link -o program
// RUN: ./program
// RUN: expect-lines %s program

int total;
void add(int n) { total += n; }

#define ADD_IF(x)                                                              \
  do {                                                                         \
    if (x)                                                                     \
      add(1);                                                                  \
  } while (0)

template <bool Skip> void returns(int n) {
  if (n < 0)
    return;
  add(0); // runs 2
  if constexpr (Skip) {
    return;
  }
  total = 9; // runs 1
  if (n)     // runs 1
    add(2);  // runs 1
  else
    add(3);  // runs 0
  ADD_IF(n); // runs 1
}

template <bool Skip> int nests(int n) {
  if constexpr (true) {
    if constexpr (Skip)
      return 1;
    ADD_IF(n); // runs 1
  }
  return 2; // runs 1
}

template <bool Skip> void continues() {
  for (int i = 0; i < 3; ++i) {
    if constexpr (Skip)
      continue;
    add(i); // runs 3
  }
  add(4); // runs 2
}

void may_return(int n) {
  if constexpr (true) {
    if (n)
      return;
  }
  if constexpr (true) {
    add(5); // runs 1
  }
  add(6); // runs 1
}

int main() {
  returns<true>(1), returns<false>(1);
  nests<true>(1), nests<false>(1);
  continues<true>(), continues<false>();
  may_return(0), may_return(1), may_return(1);
}
