// Exceptions of both sorts, as the MSVC ABI lowers them.

void may_throw(int);

int nested(int n) {
  try {
    for (int i = 0; i < n; ++i)
      try {
        i % 3 ? may_throw(1) : may_throw(2);
      } catch (int) {
        may_throw(3);
      }
  } catch (...) {
    return 1;
  }
  return 0;
}

int structured(int n) {
  int local = n;
  __try {
    may_throw(++local);
  } __except (local > 3) {
    return local;
  }
  return 0;
}
