// With over 2 GB of data, some of the program's variables are out of reach of
// the runtime's code. Before LLVM 18, stock's runtime does not link either.
//
// REQUIRES: llvm-18-or-later
//
// RUN: check() { rm -rf p && killed "$@" && expect-counts work=6000; }
// RUN: build() { clang -O1 -mcmodel=$model $(everprof flags --compile "${@:2}") %s \
// RUN:   $(everprof flags --link "${@:2}") $1; }
//
// RUN: for model in medium large; do for linker in lld bfd gold mold; do \
// RUN:   build '-fPIC -shared -o big.so' --linker $linker && \
// RUN:   check drive open big call big 1 kill || exit; done; done
//
// RUN: for model in medium large; do for choice in '--counters thread' '--counters direct' \
// RUN:     '--mode pgo --linker bfd' '--dir p'; do \
// RUN:   build '-o main' $choice && check ./main || exit; done; done
// RUN: rm -r p && LLVM_PROFILE_FILE= killed ./main && expect-counts work=6000
//
// RUN: model=large && build '-fno-pie -no-pie -DMANUAL -o main' && check ./main
// RUN: build '-o main' --counters hit && rm -r p && killed ./main
// RUN: silent everprof doctor main && silent everprof report p | grep '3/3 .*main'
//
// lld puts large constants between the notes and all else. A gap stands for
// them here, since they would take their full size on disk. The reset shows
// that the library has found the program by its note.
//
// RUN: echo '.section .gap, "aw", @nobits; .zero 2200 << 20' > gap.s
// RUN: echo 'SECTIONS { .gap : { *(.gap) } } INSERT BEFORE .rodata' > gap.ld
// RUN: clang -D_GNU_SOURCE -I%build/include $INPUTS/drive{,_posix}.c gap.s -Tgap.ld %link -o host
// RUN: check ./host open big call big 1 reset call big 1 kill

#include <signal.h>

char table[2200U << 20];

__attribute__((noinline)) void work(void) { ++table[sizeof table - 1]; }

void big(void) {
  for (int i = 0; i < 6000; ++i) // Enough for a thread to get a lane.
    work();
}

#ifdef MANUAL
int __llvm_profile_runtime;
void __llvm_profile_initialize_file(void);
#endif

int main(void) {
#ifdef MANUAL
  __llvm_profile_initialize_file();
#endif
  big();
  return raise(SIGKILL);
}
