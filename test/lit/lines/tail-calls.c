// Recursions that rely on tail calls still need no stack. A line that the jump has
// taken the place of is not code; with no optimisation, it is.
//
// RUN: for flags in "%cflags-hit" "%cflags-bias" "%cflags %relocation" "%cflags -flto" "%cflags"; do \
// RUN:   rm -rf p; clang -O2 $flags %s %link -o a && (ulimit -s 1024 && ./a) || exit; done
// RUN: expect-lines %s a
// RUN: sed 's/= 1000000/= 10/; s/runs [0-9]*$//; s/no code$/runs 10/; s/^ *__attribute__((musttail))//' %s > few.c
// RUN: rm -r p && clang %cflags few.c %link -o few && ./few && expect-lines few.c few

enum { ROUNDS = 1000000 };
static volatile int total;

__attribute__((noinline)) static int is_odd(int n);

__attribute__((noinline)) static int is_even(int n) {
  int next = n - 1;
  if (!n)
    return 1;
  return is_odd(next); // runs 500000
}

static int is_odd(int n) {
  if (!n)
    return 0;
  return is_even(n - 1); // runs 500000
}

static void count_down(int n) {
  ++total;
  if (n)
    count_down(n - 1); // runs 1000000
}

static int dispatch(int n);
static int (*volatile handler)(int) = dispatch;

static int dispatch(int n) {
  if (!n)
    return 0;
  return handler(n - 1); // runs 1000000
}

static long (*volatile other)(void);

static long must(void) {
  if (!--total)
    return 0;
  __attribute__((musttail)) return other(); // runs 1000000
}

static void (*volatile next)(void);
static int rounds_left = ROUNDS;

static void then_returns(void) {
  if (rounds_left--) {
    next(); // runs 1000000
    return; // no code
  }
  total = ROUNDS;
}

static int (*volatile keeper)(int);

static int keeps_result(int n) {
  if (!n)
    return 0;
  int result = keeper(n - 1); // runs 1000000
  return result;              // no code
}

// LLVM makes this a loop.
__attribute__((noinline)) static int accumulates(int n) {
  if (!n)
    return total;
  int rest = accumulates(n - 1); // runs 1000000
  return rest ^ n;               // no code
}

// The call comes to be last only when this is inlined.
static void (*volatile ignorer)(int);

static int reports_success(int n) {
  ignorer(n - 1); // runs 1000000
  return 1;       // no code
}

static void ignores_result(int n) {
  if (n)
    reports_success(n);
}

int main(void) {
  next = then_returns;
  keeper = keeps_result;
  ignorer = ignores_result;
  then_returns();
  ignores_result(ROUNDS);
  total = keeps_result(ROUNDS) & accumulates(ROUNDS);
  other = must;
  count_down(ROUNDS);
  return !is_even(ROUNDS) + dispatch(ROUNDS) + (int)must();
}
