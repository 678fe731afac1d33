// Each definition of a weak function has a record, and the linker points them
// all at the counters of the one that it keeps. Those are counted once.
//
// RUN: build() { clang -c -DKEPT "$@" %s -o kept.o && clang -c "$@" %s -o lost.o && \
// RUN:   clang kept.o lost.o $link "$@" -o main && rm -rf p; }
// RUN: for link in '%link' '%link-bfd' '%link-gold' '%link-mold'; do \
// RUN:   build %cflags-derived && killed ./main && killed ./main && \
// RUN:   expect-counts same=8 differs=8 after=2 && test $(lanes p/*) = 1 && \
// RUN:   counts p/* | grep -Ex 'differs:( 0){3,}' || exit; done
//
// RUN: build %cflags && killed ./main && expect-counts same=4 differs=4
//
// A buffer has them once too, and merges back.
//
// RUN: link='%link' && build %cflags-derived && killed ./main merge
// RUN: expect-counts same=8 differs=8 after=2
//
// With LTO, the lost definition's counters are gone altogether.
//
// RUN: build %cflags-derived -flto && killed ./main && expect-counts same=4 differs=4
//
// Value profiles, coverage bytes and MC/DC bitmaps are the kept one's alone.
//
// RUN: build %cflags-pgo && killed ./main && expect-counts same=4
// RUN: values p/* | xargs | grep -x 'same 0.0 nothing 4'
// RUN: build %cflags-pgo -mllvm -pgo-function-entry-coverage && killed ./main
// RUN: counts p/* | grep ^differs | xargs | grep -x 'differs: 0 differs: 1'
// RUN: if ((LLVM_MAJOR >= 18)); then build %cflags-derived -fcoverage-mcdc && killed ./main && \
// RUN:   test $(profile-text p/* | grep -c '^0x0*[1-9a-f]') = 1; fi

#include <signal.h>
#include <stdint.h>
#include <stdlib.h>

static volatile int sink;

__attribute__((weak)) void same(void (*callee)(void)) { callee(); }

#ifdef KEPT
uint64_t __llvm_profile_get_size_for_buffer(void);
int __llvm_profile_write_buffer(char *);
int __llvm_profile_merge_from_buffer(const char *, uint64_t);

__attribute__((weak)) void differs(int a, int b) { sink = a && b; }
void after(void) {}
void nothing(void) {}

int main(int argc, char **argv) {
  for (int i = 0; i < 4; ++i) {
    same(nothing);
    differs(1, 1);
  }
  after();
  static _Alignas(8) char buffer[1 << 20];
  uint64_t size = __llvm_profile_get_size_for_buffer();
  if (argc > 1)
    if (__llvm_profile_write_buffer(buffer) +
        __llvm_profile_merge_from_buffer(buffer, size))
      abort();
  raise(SIGKILL);
}
#else
#define FOUR(code) code code code code

__attribute__((weak)) void differs(int a, int b) {
  FOUR(FOUR(if (a || b) sink = 1;))
}
#endif
