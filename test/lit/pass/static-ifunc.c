// A static program runs its ifunc resolvers before it has a thread pointer. What
// they call is counted all the same, even in another object.
//
// RUN: for flags in '%cflags' '%cflags-pgo -O2'; do \
// RUN:   clang $flags -c -DNAME=helper $INPUTS/lib.c && clang $flags -c %s -o a.o && \
// RUN:   for kind in -static -static-pie; do rm -rf p && clang $kind a.o lib.o %link -o a && \
// RUN:     killed ./a && expect-counts helper=2 resolve=1 || exit; done || exit; done
//
// RUN: source $INPUTS/aarch64.sh
// RUN: rm -r p && clang -static $cflags -DNAME=helper %s $INPUTS/lib.c $link -o a
// RUN: killed qemu a && expect-counts helper=2 resolve=1

#include <signal.h>

void helper(void);

void (*resolve(void))(void) {
  helper();
  return helper;
}

void indirect(void) __attribute__((ifunc("resolve")));

int main(void) {
  indirect();
  raise(SIGKILL);
}
