// A server that is killed in its main loop keeps that loop's counts for PGO.
//
// Each answer is the server's own count of the requests so far.
//
// RUN: train() { rm -rf p requests answers && mkfifo requests answers || return; \
// RUN:   ./server < requests > answers & local pid=$!; \
// RUN:   { seq 5000; tally=$(head -n 5000 <&3 | tail -n 1); kill -KILL $pid; } > requests 3< answers; \
// RUN:   wait $pid; test $? = 137 && test $tally = 5000 && llvm-profdata merge p -o server.profdata; }
//
// The compiler then weighs the branch in the loop as the server took it, but for
// the request in progress, and takes the call that follows to be hot.
//
// RUN: optimise() { clang -O2 -Werror -fprofile-use=server.profdata -Rpass-missed=inline \
// RUN:   -fdiagnostics-show-hotness -S -emit-llvm %s -o server.ll 2> remarks; }
// RUN: hotness() { sed -n "s/.*'answer' not inlined.*(hotness: \([0-9]*\)).*/\1/p" remarks | sort -u; }
// RUN: is_hot() { rare=$((tally / 10)) && usual=$((tally - rare)) && test "$(hotness)" -ge $tally && \
// RUN:   grep -E "branch_weights., i32 ($rare|$((rare - 1))), i32 ($usual|$((usual - 1)))}" server.ll; }
//
// RUN: for flags in '-O1 %cflags-pgo' '-O2 %cflags-pgo' '-O3 %cflags-pgo' \
// RUN:   '-O2 -flto=thin %cflags-pgo' '-O2 -fprofile-update=atomic %cflags-pgo' '-O2 %cflags-bias-pgo' \
// RUN:   "-O2 $(everprof flags --compile --mode pgo --counters direct)"; do \
// RUN:   clang $flags %s %link -o server && train && optimise && is_hot || exit; done
//
// Without pinning, the loop seems never to have run.
//
// RUN: clang -O2 $(everprof flags --compile --mode pgo --pin-loops off) %s %link -o server
// RUN: train && optimise && test "$(hotness)" = 0

#include <stdio.h>

#define KEPT __attribute__((noinline))

KEPT void answer(long served) {
  printf("%ld\n", served);
  fflush(stdout);
}

KEPT void tidy(void) { clearerr(stdout); }

int main(void) {
  char request[32];
  long served = 0;
  while (fgets(request, sizeof request, stdin)) {
    if (++served % 10 == 0)
      tidy();
    answer(served);
  }
  // LLVM keeps counts in memory by itself if a loop leads straight to a return.
  if (ferror(stdin))
    perror("server");
  return 0;
}
