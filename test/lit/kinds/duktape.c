// On real code, our profile after a kill is as good as stock's after an exit.
//
// RUN: cp /usr/share/duktape/* %root/bench/workloads/workload.h .
// RUN: cp %root/bench/workloads/duktape.c workload.c
// RUN: remarks='-Rpass=pgo-(icall-prom|memop-opt)'
// RUN: build() { clang -O2 $remarks "$@" duktape.c workload.c %s -lm; }
// RUN: build -fprofile-generate -o stock & build %cflags-pgo %link -o ours && wait $!
//
// Duktape seeds its hash tables from an address, so both run without ASLR.
//
// RUN: LLVM_PROFILE_FILE=stock.profraw setarch -R ./stock
// RUN: LLVM_PROFILE_FILE=ours.profraw killed setarch -R ./ours kill
// RUN: for name in stock ours; do silent llvm-profdata merge $name.profraw -o $name.profdata || exit; done
//
// Ours has more records, for the branches.
//
// RUN: llvm-profdata merge --text ours.profdata -o - | awk -v RS= -v 'ORS=\n\n' \
// RUN:   '!/everprof.branches/ { print } /everprof.branches/ && NR == 1 { print ":ir" }' > llvms.proftext
// RUN: llvm-profdata overlap stock.profdata llvms.proftext | tee overlap
// RUN: at_least() { awk -v least=$2 "/$1 profile overlap/ {ok = \$NF + 0 >= least} END {exit !ok}" overlap; }
// RUN: at_least Edge 99.9 && at_least IndirectCall 99 && at_least MemOP 99
//
// The compiler takes it without a warning, and promotes the same calls.
//
// RUN: promoted() { clang -O2 -Werror -fprofile-use=$1.profdata $remarks \
// RUN:   -S -emit-llvm duktape.c -o /dev/null 2>&1 | grep -o '^.*\(Promote indirect call to [^ ]*\|optimized mem[a-z]*\)' | \
// RUN:   sort > $1.promoted; }
// RUN: promoted stock & promoted ours && wait $!
// RUN: grep Promote ours.promoted && diff stock.promoted ours.promoted

#include <signal.h>

unsigned long workload(unsigned rounds);

int main(int argc, char **argv) {
  unsigned long result = workload(40);
  return argc > 1 ? raise(SIGKILL) : !result;
}
