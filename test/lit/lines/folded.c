// Conditions that clang leaves out of the code, but not out of the mapping, are
// no branches. All others have stock's counts.
//
// RUN: clang -w %plain %s -o stock && clang -w %cflags %s %link -o ours
// RUN: same-regions stock ours
// RUN: everprof doctor ours | grep 'functions measured, 0 derived'

// NOLINTBEGIN

#define CHECK(condition)                                                       \
  switch (0)                                                                   \
  case 0:                                                                      \
  default:                                                                     \
    if (condition)                                                             \
      ;                                                                        \
    else                                                                       \
      return -1

static int total;

static int checks(int i) {
  if (i == 0)
    return 0;
  CHECK(i != 1);
  do
    ++total;
  while (total % 3);
  CHECK(i != 2);
  return 1;
}

static int constants(int i) {
  if (0 || i & 1)
    ++total;
  if (1 && i & 2)
    ++total;
  if (i & 4 && 1)
    ++total;
  if (0 && i & 8)
    ++total;
  if (i & 1 ? i & 2 : i & 4)
    ++total;
  else
    --total;
  if (i > 1 && !(i & 1 || i & 2))
    ++total;
  while (1)
    if (++total % 5 == 0)
      break;
  return i & 1 ? 3 : 4;
}

int main(void) {
  for (int i = 0; i < 13; ++i)
    total += checks(i) + constants(i);
}

// NOLINTEND
