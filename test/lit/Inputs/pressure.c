// Adds up a table twice: once by the usual path, and once by a rare one, across
// which so many values are live that one of them is in x16.

#include <stdio.h>

#ifndef LINKAGE
#define LINKAGE
#endif

#define FIVE(DO, at) DO(at##0) DO(at##1) DO(at##2) DO(at##3) DO(at##4)
#define EACH(DO) FIVE(DO, 1) FIVE(DO, 2) FIVE(DO, 3) FIVE(DO, 4)

static volatile unsigned long table[50], copy[50], seed = 1;
static volatile int never, always = 1;

__attribute__((noinline)) LINKAGE unsigned long checksum(int rarely) {
#define TAKE(n) unsigned long value##n = table[n];
  EACH(TAKE)
  if (rarely) {
#define KEEP(n) copy[n] = value##n;
    EACH(KEEP)
  }
  unsigned long sum = seed;
#define ADD(n) sum = (sum << 3 | sum >> 61) + (sum ^ value##n);
  EACH(ADD)
  return sum;
}

int main(void) {
  unsigned long expected = 1;
  for (int i = 10; i < 50; ++i) {
    table[i] = 1000 + i;
    if (i % 10 < 5)
      expected = (expected << 3 | expected >> 61) + (expected ^ table[i]);
  }
  int right = (checksum(never) == expected) & (checksum(always) == expected);
  puts(right ? "right" : "wrong");
  return !right;
}
