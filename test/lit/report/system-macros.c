// Clang 18 does not map a condition that is a macro of a system header. The
// decision is then lost, but not its function or the next decision.
//
// REQUIRES: llvm-18-or-later
//
// RUN: clang %cflags -fcoverage-mcdc %s %link -o a && ./a
// RUN: silent everprof report p | grep " 1/1 .* 0/$((LLVM_MAJOR == 18 ? 2 : 4)) *TOTAL"

#include <sys/wait.h>

int main(int count, char **arguments) {
  if (WIFEXITED(count) && WEXITSTATUS(count) == 2)
    return 1;
  return count > 1 && count < 5;
}
