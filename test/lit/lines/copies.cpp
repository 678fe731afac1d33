// Copies of an inline function from different builds link together.
//
// RUN: copy() { clang++ -c $inlining -DNAME=$1 "${@:2}" %s -o $1.o; }
// RUN: copies() { copy O0 -O0 %cflags && copy O2 -O2 %cflags && copy debug -O1 -g %cflags && \
// RUN:   copy derived -O2 %cflags-derived && copy plain -O2 %plain; }
// RUN: clang++ -c %cflags %s -o main.o
// RUN: run() { rm -rf p; clang++ "${@/%/.o}" main.o %link -o a && ./a; }
//
// Measured copies share their counters, whichever the linker keeps.
//
// RUN: measured() { for order in "O0 O2 debug" "O2 debug O0" "debug O0 O2"; do \
// RUN:   run $order && expect-lines $INPUTS/copies.h a && \
// RUN:   test $(counts p/*.profraw | grep -c _Z6sharedi) = 1 || return; done; }
//
// Others keep their own, and the profile has every call.
//
// RUN: mixed() { for order in "O2 derived plain" "plain O2 derived" "derived plain O0"; do \
// RUN:   run $order && expect-counts _Z6sharedi=3 _Z9neighbourv=1 _Z5touchPi=24 || return; done; }
//
// RUN: for inlining in '' '-DALWAYS=__attribute__((always_inline))'; do \
// RUN:   copies && measured && mixed || exit; done
// RUN: test $(counts p/*.profraw | grep -c _Z6sharedi) = 2

#include "../Inputs/copies.h"

extern int calls;

#ifdef NAME
static const int result = calls += shared(5) == 2;
#else
int calls;
void touch(int *) {}
int main() { return neighbour() + (calls != 3); }
#endif
