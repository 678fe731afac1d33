// For PGO, a loop that is not tight keeps its counts even if it has no call.
//
// Each loop here is killed on reaching item 65536. Its busiest counter may miss
// only the iteration in progress, which in a nest is a row of 100 items.
//
// RUN: busiest() { counts p/* | sed -n "s/^$1: //p" | tr ' ' '\n' | sort -n | tail -n 1; }
// RUN: shows() { rm -rf p && killed ./main $1 && \
// RUN:   missed=$((65536 - $(busiest $2))) && test ${missed#-} -le $3; }
//
// LLVM would inline so small a function as `mix` before giving it a counter.
//
// RUN: for flags in -O1 -O2 -O3 '-O2 -flto' '-O2 -flto=thin'; do \
// RUN:   clang $flags %cflags-pgo -mllvm -disable-preinline %s %link -o main && \
// RUN:   shows polling polling 1 && shows atomic atomic 1 && shows endless endless 1 && \
// RUN:   shows nest nest 100 && shows nest mix 100 || exit; done

#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#define KEPT __attribute__((noinline))

enum { READABLE = 65536 };

unsigned items[2 * READABLE] __attribute__((aligned(65536)));

KEPT unsigned polling(long count) {
  unsigned sum = 0;
  for (long i = 0; i < count; ++i)
    sum += *(volatile unsigned *)&items[i];
  return sum;
}

KEPT unsigned atomic(long count) {
  unsigned sum = 0;
  for (long i = 0; i < count; ++i)
    sum += __atomic_load_n(&items[i], __ATOMIC_RELAXED);
  return sum;
}

KEPT void endless(void) {
  for (unsigned i = 0;; ++i)
    items[i % (2 * READABLE)] += i;
}

static unsigned mix(unsigned sum, unsigned item) { return 3 * sum + item; }

KEPT unsigned nest(long rows, long width) {
  unsigned sum = 0;
  for (long row = 0; row < rows; ++row)
    for (long i = 0; i < width; ++i)
      sum = mix(sum, items[row * width + i]);
  return sum;
}

static void die(int fault) { raise(SIGKILL); }

int main(int argc, char **argv) {
  static volatile long rows = 1000, width = 100;
  if (signal(SIGSEGV, die) == SIG_ERR ||
      mprotect(items + READABLE, READABLE * sizeof *items, PROT_NONE))
    return 1;
  if (!strcmp(argv[1], "polling"))
    return (int)polling(rows * width);
  if (!strcmp(argv[1], "atomic"))
    return (int)atomic(rows * width);
  if (!strcmp(argv[1], "nest"))
    return (int)nest(rows, width);
  endless();
}
