// CMake hides the warning about the unused parameter, and so must everprof.

static inline int sign(int n, int unused) {
  if (n > 0)  // runs 3
    return 1; // runs 3
#if 0
  this is no code
#endif
  return 0; // runs 0
}

static inline int never_used(void) {
  return 2; // runs 0
}
