// Lines are true however a call ends. Each ending has a function of its own.
//
// RUN: for flags in -O0 "-O2 -g"; do rm -rf p; clang $flags %cflags %s %link -o a && \
// RUN:   killed ./a && expect-lines %s a || exit; done
//
// RUN: rm -r p && clang %cflags-derived %s %link -o a
// RUN: killed ./a && not expect-lines %s a

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static jmp_buf landing;
static int total;
static int *volatile nowhere;

static void jump(void) { longjmp(landing, 1); }
static void leave(int code) { exit(code); }
static int fetch(const int *pointer) { return *pointer; }
static _Noreturn void give_up(void) { exit(0); }

static void jumps(void) {
  if (!setjmp(landing)) {
    jump();  // runs 1
    ++total; // runs 0
  } // no code
  ++total; // runs 1
} // no code

static void exits(void) {
  leave(0);  // runs 1
  if (total) // runs 0
    ++total; // runs 0
  else       // no code
    --total; // runs 0
} // no code

static void crashes(void) {
  total = fetch(nowhere); // runs 1
  ++total;                // runs 0
} // no code

// Clang's counts take no notice of _Noreturn.
static void gives_up(void) {
  if (total) { // runs 1
    give_up(); // runs 1
    ++total;   // no code
  } // no code
  for (int i = 0; i < 2; ++i) // runs 0
    ++total;                  // runs 0
} // no code

static void hangs(void) {
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 1000}, 0);
  while (1) {
  }
  ++total; // no code
} // no code

static void in_child(void (*ending)(void)) {
  pid_t child = fork(); // runs 4
  if (child == 0) {     // runs 8
    ending();           // runs 4
    _exit(0);           // runs 0
  } // no code
  waitpid(child, 0, 0); // runs 4
} // no code

int main(void) {
  jumps();
  in_child(exits);
  in_child(crashes);
  in_child(gives_up);
  in_child(hangs);
  raise(SIGKILL); // runs 1
  return 0;       // runs 0
} // no code
