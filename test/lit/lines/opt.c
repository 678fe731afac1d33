// Lines can be measured in a pipeline of opt, and only once.
//
// RUN: clang %plain -gline-tables-only -Xclang -disable-llvm-passes -S -emit-llvm %s -o a.ll
// RUN: %opt -passes=everprof-lines a.ll -S -o once.ll
// RUN: %opt -passes=everprof-lines once.ll -S -o twice.ll
// RUN: diff <(tail -n +2 once.ll | grep -v comdat.any) <(tail -n +2 twice.ll | grep -v comdat.any)
// RUN: %opt -passes=instrprof,everprof once.ll -o a.bc
// RUN: clang a.bc %link -o a && ./a && expect-lines %s a
//
// RUN: %opt -load=%plugin -everprof-lines=derived -passes=everprof-lines a.ll -S -o derived.ll
// RUN: diff <(opt a.ll -S | grep -v ^@llvm.used) <(grep -v '^@llvm.used\|everprof digests' derived.ll)

#include <stdlib.h>

static void leave(void) { exit(0); }

int main(void) {
  leave();  // runs 1
  return 1; // runs 0
}
