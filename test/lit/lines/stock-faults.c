// Lines that clang's own counts get wrong even when every call returns.
//
// RUN: clang %cflags %s %link -o a && ./a && expect-lines %s a

static int total;

#define UNLESS(condition)                                                      \
  switch (0)                                                                   \
  case 0:                                                                      \
  default:                                                                     \
    if (!(condition))

static int after_block(int i) {
  {
    if (i == 0)
      return 1;
    ++total;
    if (i == 1)
      goto done;
  }
  ++total;  // runs 1
done:       // no code
  return 0; // runs 2
}

static void cases(int i) {
  switch (i) {
  case 0:
    if (total < 0)
      return;
    break;
  case 7:    // no code
    ++total; // runs 0
    break;
  default:
    break;
  }
}

static int parse(int i) { return i + total; }

int main(void) {
  for (int i = 0; i < 3; ++i) {
    after_block(i);
    cases(i);
    // clang-format off
    UNLESS(i < 3) --total; // runs 3
    total = i < 3
        ? parse(i)   // runs 3
        : parse(-i); // runs 0
    // clang-format on
  }
}
