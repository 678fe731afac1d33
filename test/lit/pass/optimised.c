// Whatever the optimiser makes of counters, the counts through the bias equal
// stock's. The program is killed, so an address that the pass missed would lose
// its counts.
//
// RUN: plugin=$(echo %cflags-derived | grep -o -e '-fpass-plugin=.*')
// RUN: for flags in -O1 -O2 '-O3 -march=native' -Oz '-O2 -fno-pic -no-pie' '-O2 -g'; do \
// RUN:   for mode in '%plain' -fprofile-generate; do rm -rf p s && \
// RUN:     clang $flags $mode %s -o stock && LLVM_PROFILE_FILE=s/x ./stock && \
// RUN:     clang $flags $mode $plugin %s %link-gold -o ours && \
// RUN:     killed ./ours kill && counts s/x | grep -v ^main: > expected && \
// RUN:     counts p/* | grep -v ^main: | diff expected - || exit; done; done

#include <signal.h>

#define KEPT __attribute__((noinline))

static int data[1000];
static volatile int sink;

KEPT int table(int n) {
  switch (n) {
  case 0:
    return 11;
  case 1:
    return 7;
  case 2:
    return 93;
  case 3:
    return 4;
  case 4:
    return 58;
  default:
    return 0;
  }
}

KEPT int choice(int n) { return n & 1 ? n * 3 : n / 2; }

KEPT int vectorised(const int *values, int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i)
    if (values[i] > 500)
      sum += values[i];
    else
      sum -= 1;
  return sum;
}

static int leaf(int n) { return n % 3 ? n : -n; }

KEPT int nested(int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i)
    for (int j = 0; j < i; ++j)
      sum += leaf(i + j);
  return sum;
}

KEPT int threaded(int n) {
  static const void *const labels[] = {&&add, &&flip, &&done};
  int sum = 0;
add:
  sum += n--;
  goto *labels[n <= 0 ? 2 : n & 1];
flip:
  sum = -sum;
  goto add;
done:
  return sum;
}

int main(int argc, char **argv) {
  for (int i = 0; i < 1000; ++i) {
    data[i] = i;
    sink = table(i % 7) + choice(i);
  }
  sink = vectorised(data, 998 + sink % 1) + nested(50) + threaded(41);
  return argc > 1 ? raise(SIGKILL) : 0;
}
