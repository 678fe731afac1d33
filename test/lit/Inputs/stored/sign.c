// The source of what is in stored.tar.xz, where the name NAME is very long.

// NOLINTBEGIN
// clang-format off
int sign(int n) {
  if (n < 0) {
    return -1;
  }
  return n > 0;
}

void NAME(void) {}
// NOLINTEND
