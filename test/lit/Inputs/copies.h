// An inline function whose IR differs much between optimisation levels.

#ifndef ALWAYS
#define ALWAYS
#endif

void touch(int *value);

struct Guard {
  ~Guard() { touch(nullptr); }
};

ALWAYS inline int shared(int limit) {
  int sum = 0; // runs 3
  for (int i = 0; i < limit; ++i) {
    int copy = i;
    touch(&copy); // runs 12
    if (__builtin_expect(copy == 1, 0))
      continue; // runs 3
    Guard guard;
    if (copy == 3 && (Guard(), true))
      break;     // runs 3
    sum += copy; // runs 6
  }
  return sum; // runs 3
}

inline int neighbour() { return 0; } // runs 1
