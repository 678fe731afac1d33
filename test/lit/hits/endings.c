// Hits are true however a call ends, with each linker, and are shown as no count.
//
// RUN: for flags in -O0 -O2 '-O2 -flto=thin'; do rm -rf p && \
// RUN:   clang $flags %cflags-hit %s %link -o a && killed ./a && \
// RUN:   silent everprof report p --lcov a.info > /dev/null && expect-lines %s a.info || exit; done
// RUN: for linker in bfd gold mold; do rm -rf p && \
// RUN:   flags() { everprof flags --counters hit --linker $linker "$@"; } && \
// RUN:   clang -O2 $(flags --compile) %s $(flags --link) -o a && killed ./a && \
// RUN:   expect-lines %s a && test $(lanes p/*) = 1 || exit; done
//
// RUN: everprof report p --html html && grep -r -q '>ran<' html

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static jmp_buf landing;
static volatile int total;
static int *volatile nowhere;

static void jump(void) { longjmp(landing, 1); }
static int fetch(const int *pointer) { return *pointer; }

static void loops(void) {
  for (int i = 0; i < 9; ++i) {
    if (total < 0)
      --total; // runs 0
    else
      ++total; // runs 1
  }
}

static void jumps(void) {
  if (!setjmp(landing)) {
    jump();  // runs 1
    ++total; // runs 0
  }
}

static void crashes(void) {
  total = fetch(nowhere); // runs 1
  ++total;                // runs 0
}

int main(void) {
  loops();
  jumps();
  if (!fork())
    crashes(); // runs 1
  wait(NULL);
  raise(SIGKILL); // runs 1
  return 0;       // runs 0
}
