// For PGO, tight loops are still vectorised, even inside a pinned loop.
//
// RUN: vectorised() { clang -O2 "$@" -Rpass=loop-vectorize -c %s 2>&1 | \
// RUN:   sed -n 's/ remark: vectorized loop.*//p' | sort -u; }
// RUN: vectorised -fprofile-generate > expected && test $(wc -l < expected) = 3
// RUN: vectorised %cflags-pgo | diff expected -
//
// The plugin's option is enough to pin them too.
//
// RUN: rm tight-loops.o && vectorised %cflags-pgo -fplugin=%plugin -mllvm -everprof-pin-loops=on > pinned
// RUN: test -s tight-loops.o && test ! -s pinned

#include <unistd.h>

static unsigned twice(unsigned n) { return 2 * n; }

unsigned sum(const unsigned *values, long count) {
  unsigned total = 0;
  for (long i = 0; i < count; ++i)
    total += twice(values[i]);
  return total;
}

void clamp(int *values, long count) {
  for (long i = 0; i < count; ++i)
    values[i] = __builtin_elementwise_max(values[i], 0);
}

void serve(unsigned *values, long count) {
  while (read(0, values, (size_t)count * sizeof *values) > 0)
    for (long i = 0; i < count; ++i)
      values[i] *= 3;
}
