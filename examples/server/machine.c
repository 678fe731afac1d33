#include "server.h"

typedef unsigned long number;

static number increment(number n) { return n + 1; }
static number scramble(number n) { return n ^ n >> 7; }
static number triple(number n) { return n * 3; }

static number (*const operators[128])(number) = {
    ['+'] = increment, ['^'] = scramble, ['*'] = triple};

number machine_run(const char *program, number rounds) {
  number n = 1;
  while (rounds--)
    for (const char *step = program; *step; ++step) {
      // A profile shows which operator is the usual one.
      number (*apply)(number) = operators[*step & 127];
      if (apply)
        n = apply(n);
    }
  return n;
}
